"""Conversations: their messages and rosters, each person's view, and their deliveries."""
