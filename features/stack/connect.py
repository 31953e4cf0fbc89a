"""Finds the stack that `./run.sh` chose."""

from .interface import Stack, StackError


def connect() -> Stack:
    raise StackError("No stack is up. Run the stories with ./run.sh.")
