"""Taking a whole Domain elsewhere: into a backup, out of one, or onto another database."""
