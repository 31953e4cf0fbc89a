"""Failures that an operator can mend, each as one line."""

import errno

_DISK_FULL = "The disk is full. Free some space, and run the command again."


def explain(error: BaseException) -> str | None:
    """None for a fault of ours, which deserves its traceback."""
    import sqlite3

    from pydantic import ValidationError
    from sqlalchemy.exc import DatabaseError

    from threadpost.core.errors import Problem, SetupError
    from threadpost.core.problems import name_field, name_reason

    match error:
        case ExceptionGroup():
            return explain(error.exceptions[0])
        case Problem() | SetupError():
            return str(error)
        case ValidationError():
            fault = error.errors()[0]
            return f"{name_field(fault['loc'])}: {name_reason(fault)}".removeprefix(": ")
        case DatabaseError() | sqlite3.DatabaseError():
            reason = " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())
            if "disk is full" in reason:
                return _DISK_FULL
            return f"The database failed: {reason}. Check it, and the setting database_url."
        case OSError(errno=errno.ENOSPC):
            return _DISK_FULL
        case OSError():
            return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    return None
