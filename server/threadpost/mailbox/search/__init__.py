"""Finding messages: the index, what goes into it, and the language that asks it."""
