"""A federated webmail server: the API, the protocol and the store of one Domain."""
