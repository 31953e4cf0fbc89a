"""The schema's history. Revisions are numbered, and each file's name starts with its own."""
