"""Finds the stack that `./run.sh` chose."""

from .interface import Stack, StackError
from .local import LocalMachine
from .record import Record, stack_folder


def connect() -> Stack:
    record = Record.load(stack_folder())
    if record is None:
        raise StackError("No stack is up. Run the stories with ./run.sh.")
    if record.kind == "local":
        return LocalMachine(stack_folder()).stack(record)
    from .compose import compose_stack  # The Docker SDK is slow to load.

    return compose_stack(record)
