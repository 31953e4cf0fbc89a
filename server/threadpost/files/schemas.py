from typing import Self

from threadpost.core.api import ResponseBody
from threadpost.files.holds import File


class Attachment(ResponseBody):
    id: str
    name: str
    media_type: str
    size: int
    sha256: str

    @classmethod
    def of(cls, file: File) -> Self:
        return cls.model_validate(file, from_attributes=True)
