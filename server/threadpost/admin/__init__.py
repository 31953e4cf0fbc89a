"""The operator's side: the admin API, and checks of the whole store. It shows no content."""
