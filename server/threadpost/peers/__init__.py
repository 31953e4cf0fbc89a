"""Other Domains: finding them, trusting them, and talking to them safely."""
