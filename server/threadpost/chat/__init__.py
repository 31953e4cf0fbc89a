"""Chat (14): conversations of `threads` with another face, and read receipts."""
