"""Drafts: saving them without losing another device's edit, and sending them now or later."""
