"""Files: the bytes in a blob store, and the rows that keep them there."""
