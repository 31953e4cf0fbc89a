"""Checks of a Domain and what surrounds it. Each finding says what to do about it."""
