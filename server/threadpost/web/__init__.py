"""The browser client: static files that use the public JSON API, and the routes that serve them."""
