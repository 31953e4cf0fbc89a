"""Failures that we expect, and can explain to whoever caused them."""


class Problem(Exception):
    """A request that cannot be honoured. The API shows it as an RFC 9457 document."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.field = field
        self.retry_after = retry_after


class SetupError(Exception):
    """Something that the operator must mend. Its one line names the cause and the remedy."""


def not_found(what: str) -> Problem:
    """Also the answer for what exists but is not the caller's to see."""
    return Problem(404, "not_found", f"There is no such {what}.")


def invalid(field: str, reason: str, code: str = "invalid_request") -> Problem:
    return Problem(422, code, f"{field}: {reason}", field=field)
