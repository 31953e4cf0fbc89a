"""Mail from and for other programs: importing and exporting mbox, Maildir and .eml."""
