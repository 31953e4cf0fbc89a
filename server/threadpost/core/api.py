"""What every route and schema shares."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from threadpost.core.database import Database

API_PREFIX = "/api/v1"


class RequestBody(BaseModel):
    """A misspelt field is an error, since ignoring it could drop a recipient or a file."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class ResponseBody(BaseModel):
    model_config = ConfigDict(
        json_schema_serialization_defaults_required=True, use_attribute_docstrings=True
    )


Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
"""A time in an answer, written by `rfc3339`."""


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Db = Annotated[Database, Depends(_database)]
