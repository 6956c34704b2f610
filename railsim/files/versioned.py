"""JSON documents that say what they are and which version of the format they use."""

from pathlib import Path
from typing import Any, ClassVar, Self

import pydantic_core
from pydantic import Field

from railsim.files.checking import Checked, check
from railsim.files.errors import UserError
from railsim.files.reading import MAX_DOCUMENT_MB, read_json
from railsim.files.writing import write_atomically


class _Label(Checked):
    version: int = Field(ge=1)


class Document(Checked):
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1
    LIMIT_MB: ClassVar[int] = MAX_DOCUMENT_MB

    def to_data(self) -> dict[str, Any]:
        label = {"format": f"railsim-{self.KIND}", "version": self.VERSION}
        return label | self.model_dump(mode="json")

    @classmethod
    def from_data(cls, data: dict[str, Any], source: object) -> Self:
        body = dict(data)
        found = body.pop("format", None)
        label = {"version": body.pop("version")} if "version" in body else {}
        if found != f"railsim-{cls.KIND}":
            actual = f" (it says it is '{found:.60}')" if isinstance(found, str) else ""
            raise UserError(f"{source}: not a railsim {cls.KIND} file{actual}")
        if (version := check(_Label, label, source).version) > cls.VERSION:
            raise UserError(
                f"{source}: saved by a newer railsim ({cls.KIND} format {version}; this one reads "
                f"up to {cls.VERSION}), so update railsim to open it"
            )
        return check(cls, body, source)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.from_data(read_json(path, cls.LIMIT_MB), path)

    def to_bytes(self, path: Path, indent: int | None = None) -> bytes:
        """Refuses to make what `load` would refuse, which could replace a readable file."""
        try:
            content = pydantic_core.to_json(self.to_data(), indent=indent) + b"\n"
        except ValueError as error:  # text that is not Unicode, as some file names are
            raise UserError(f"cannot write {path}: {error}") from None
        if len(content) > self.LIMIT_MB * 2**20:
            raise UserError(f"cannot write {path}: it would pass the limit of {self.LIMIT_MB} MB")
        return content

    def save(self, path: Path, indent: int | None = 1) -> None:
        write_atomically(path, self.to_bytes(path, indent))
