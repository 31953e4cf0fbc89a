"""Failures that an operator can mend, each as one line."""


def explain(error: BaseException) -> str | None:
    """None for a fault of ours, which deserves its traceback."""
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
        case DatabaseError():
            reason = " ".join(str(error.orig).partition("\n")[0].split())
            return f"The database failed: {reason}. Check it, and the setting database_url."
        case OSError():
            return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    return None
