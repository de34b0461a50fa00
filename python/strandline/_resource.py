"""What campaigns and series have in common."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar
from uuid import UUID

from ._connection import Connection
from ._errors import Invalid, Unavailable
from ._files import PathLike
from ._html import table
from ._json import Record


class Resource(ABC):
    """A handle on something that the server keeps."""

    _collection: ClassVar[str]

    def __init__(self, connection: Connection, info: Record) -> None:
        self._connection = connection
        self._known = info
        self.id: str = info["id"]
        self._path = f"/{self._collection}/{self.id}"

    @property
    def name(self) -> str | None:
        return self._known.get("name")

    @property
    def axes(self) -> list[str]:
        """The names of the axes, in order."""
        return list(self._known["axes"])

    @property
    def url(self) -> str:
        """Its page on the dashboard."""
        return f"{self._connection.url}/#{self._path}"

    @property
    def info(self) -> Record:
        """Its settings, domain and state, as they are now."""
        self._known = self._connection.get(self._path)
        return self._known

    def change(self, **settings: Any) -> None:
        """Changes settings, and keeps every reading. None restores a default."""
        self._known = self._connection.patch(self._path, settings)

    def export(self, path: PathLike) -> None:
        """Writes all of it to one file, which any lab can import."""
        self._download("export", path)

    def delete(self) -> None:
        """Deletes it for good."""
        self._connection.delete(self._path)

    def _download(self, route: str, path: PathLike, /, **query: Any) -> None:
        Path(path).write_bytes(self._connection.send("GET", f"{self._path}/{route}", query))

    @abstractmethod
    def _facts(self) -> dict[str, Any]:
        """How it stands, for people."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resource) and other._path == self._path

    def __hash__(self) -> int:
        return hash(self._path)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name or self.id!r} on {', '.join(self.axes)}>"

    def _repr_html_(self) -> str:
        try:
            facts = self._facts()
        except Unavailable as error:
            facts = {"Unavailable": error}
        shown = [(label, fact) for label, fact in facts.items() if fact is not None]
        return table(self.name or type(self).__name__, shown, link=self.url)


def id_of(thing: Any) -> str:
    """The id of a row, a suggestion or a handle, as one segment of a path."""
    try:
        return str(UUID(str(getattr(thing, "id", thing))))
    except ValueError:
        raise Invalid(f"expected an id, or something that has one: {thing!r:.60}") from None
