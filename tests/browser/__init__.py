"""The web client in real Chromium, against real Domains."""
