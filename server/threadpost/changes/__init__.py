"""Each account's change feed: what a client must fetch again, in commit order."""
