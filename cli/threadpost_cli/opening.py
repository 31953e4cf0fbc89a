"""Opening the Domain that a command works on."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from threadpost.core.addresses import normal_domain
from threadpost.core.database import Database
from threadpost.core.errors import SetupError
from threadpost.core.settings import find_data_dir, load_settings
from threadpost.migrations.upgrade import check_schema


@contextmanager
def open_database(*, any_schema: bool = False) -> Iterator[Database]:
    with closing(Database(load_settings(find_data_dir()))) as db:
        if not any_schema:
            check_schema(db)
        yield db


def read_domain(typed: str) -> str:
    try:
        return normal_domain(typed)
    except ValueError as error:
        raise SetupError(f"{error}.") from None
