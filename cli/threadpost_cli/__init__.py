"""The `threadpost` command."""
