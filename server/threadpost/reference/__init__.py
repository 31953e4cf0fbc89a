"""The OpenAPI document, and a page that shows it. Both come from the routes themselves."""
