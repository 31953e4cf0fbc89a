"""The network between the stack's Domains: it ends TLS, records, and fails on request."""
