"""A server's campaigns and series, and the two ways to reach one."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self
from uuid import UUID

from ._campaign import Campaign
from ._connection import Connection
from ._errors import Conflict, Denied, NotFound
from ._files import PathLike, file_of
from ._form import check_samples_are_named, form_of
from ._html import table
from ._json import Record, decode
from ._series import Series
from ._server import Server

PATIENCE = 60.0
Tags = str | Sequence[str] | None


class Lab:
    """Get one from `local` or `connect`."""

    def __init__(self, url: str, token: str | None, patience: float, server: Server | None) -> None:
        # A wrong address or token is reported at once.
        self._connection = Connection(url, token, 0, server)
        self.role: str = self._connection.get("/access").role
        """What this lab may do: `read`, `measure` or `manage`."""
        self._connection.patience = patience

    @property
    def url(self) -> str:
        """The dashboard's address."""
        return self._connection.url

    def create(self, name: str | None = None, *, prior: Any = None, **settings: Any) -> Campaign:
        """Creates a campaign, from the API's settings and its options for reading tables.

        A prior is a path, a DataFrame or Series, a DataArray or Dataset, an array, a dict of
        columns or an earlier campaign; or a list of those. The first gives the domain, unless
        `domain` does. `candidates` and `cells` take tables too, and `region` an outline.
        """
        form = form_of("prior", "priors", prior, {"name": name} | settings)
        return Campaign(self._connection, self._connection.upload("/campaigns", form))

    def create_series(
        self, name: str | None = None, *, history: Any = None, **settings: Any
    ) -> Series:
        """Creates a series, with `history` in place of a campaign's `prior`.

        `sample` names the column, level or dimension that tells its samples apart.
        """
        check_samples_are_named(history, settings)
        form = form_of("history", "history", history, {"name": name} | settings)
        return Series(self._connection, self._connection.upload("/series", form))

    def campaign(self, name_or_id: str) -> Campaign:
        return Campaign(self._connection, self._find("/campaigns", name_or_id))

    def series(self, name_or_id: str) -> Series:
        return Series(self._connection, self._find("/series", name_or_id))

    def campaigns(
        self, *, name: str | None = None, tag: Tags = None, series: Series | str | None = None
    ) -> list[Campaign]:
        """Those that have `name` in theirs, every `tag`, and that `series`; oldest first."""
        series = self.series(series) if isinstance(series, str) else series
        found = self._connection.items(
            "/campaigns", name=name, tag=tag, series=series and series.id
        )
        return [Campaign(self._connection, info) for info in found]

    def all_series(self, *, name: str | None = None, tag: Tags = None) -> list[Series]:
        found = self._connection.items("/series", name=name, tag=tag)
        return [Series(self._connection, info) for info in found]

    def import_campaign(self, path: PathLike) -> Campaign:
        return Campaign(self._connection, self._import("/campaigns", path))

    def import_series(self, path: PathLike) -> Series:
        return Series(self._connection, self._import("/series", path))

    def inspect(self, source: Any, **options: Any) -> Record:
        """How a file or a table would be read."""
        return self._connection.upload("/tables/inspect", file_of(source).form(options))

    def close(self) -> None:
        """Stops a local lab's server, and waits until it has ended."""
        if self._connection.server:
            self._connection.server.stop()

    def _find(self, collection: str, name_or_id: str) -> Record:
        if _is_id(name_or_id):
            return self._connection.get(f"{collection}/{UUID(name_or_id)}")
        alike = self._connection.items(collection, name=name_or_id)
        found = [info for info in alike if info.get("name") == name_or_id]
        if not found:
            raise NotFound(f"nothing among the {collection[1:]} is called {name_or_id!r}")
        if len(found) > 1:
            ids = ", ".join(info.id for info in found)
            raise Conflict(f"several are called {name_or_id!r}, so choose by id: {ids}")
        return found[0]

    def _import(self, collection: str, path: PathLike) -> Record:
        export = Path(path).read_bytes()
        return decode(self._connection.send("POST", f"{collection}/import", {}, export))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Lab at {self.url}>"

    def _repr_html_(self) -> str:
        return table(f"Dashboard at {self.url}", [], link=self.url)


def local(database: PathLike = "strandline.db", *, patience: float = PATIENCE) -> Lab:
    """Starts the server that comes with this package on a database, which is made if need be.

    The server ends with the `with` block, on `close`, or at the latest with Python.
    """
    path = Path(database).expanduser().absolute()
    try:
        return _served(path, None, patience)
    except Denied:
        # Only a database that has tokens gets one more, so that other dashboards ask for none.
        return _served(path, secrets.token_urlsafe(32), patience)


def connect(url: str | None = None, token: str | None = None, *, patience: float = PATIENCE) -> Lab:
    """Reaches a running server, by default at `STRANDLINE_URL` and with `STRANDLINE_TOKEN`.

    While it is down or busy, a request is repeated for `patience` seconds.
    """
    url = url or os.environ.get("STRANDLINE_URL") or "http://127.0.0.1:8080"
    return Lab(url, os.environ.get("STRANDLINE_TOKEN") if token is None else token, patience, None)


def _served(database: Path, token: str | None, patience: float) -> Lab:
    server = Server(database, token)
    try:
        return Lab(server.url, token, patience, server)
    except BaseException:
        server.stop()
        raise


def _is_id(text: str) -> bool:
    try:
        return str(UUID(text)) == text.lower()
    except ValueError:
        return False
