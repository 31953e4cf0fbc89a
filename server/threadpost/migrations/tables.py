"""The tables that migrations describe."""

from threadpost.core.all_tables import all_tables

__all__ = ["all_tables"]
