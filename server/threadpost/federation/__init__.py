"""The endpoints that peers call: authenticate, then hand each kind to its feature."""
