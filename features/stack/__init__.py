"""The stack that stories run on: local processes or containers, behind `interface.Stack`."""

from .connect import connect
from .interface import Domain, Stack, StackError

__all__ = ["Domain", "Stack", "StackError", "connect"]
