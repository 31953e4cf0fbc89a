"""Durable jobs, committed with the change that needs them and carried out by a worker."""
