"""A campaign: asking, telling, and putting right what was told."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, overload

from tqdm import tqdm

from ._arguments import caller
from ._connection import Connection
from ._errors import Error, Invalid, NoPoint
from ._files import PathLike, file_of
from ._form import check_needs_no_file, specs_of
from ._json import Record
from ._labelled import labelled
from ._readings import Reading, Suggestion, Where, note_on, readings_of
from ._resource import id_of
from ._results import Results
from ._run import Run
from ._table import Table


class Campaign(Results):
    """One sample's search, or one calibration. Get it from a `Lab` or a `Series`."""

    def __init__(self, connection: Connection, info: Record) -> None:
        super().__init__(connection, info)
        self.untold: list[Reading] = []
        """What a run measured and could not store. The next run tells it first."""

    def run(
        self,
        measure: Callable[..., Any],
        *,
        count: int | None = None,
        client: str | None = None,
        max_failures: int = 5,
        progress: bool = True,
    ) -> Record:
        """Asks, measures and tells, until a stop is advised or `count` readings are made.

        `measure` has a parameter for each axis, or one for the point as a dict, and returns what
        `tell` takes. If it raises, its point stays open, and the next run gets it again.
        Returns the numbers of `readings` and `failures`, and the `reason` for the end.
        """
        call = caller(measure, self.info["axes"])
        bar = tqdm(desc=self.name, total=count, unit=" readings", disable=not progress)
        with bar, Run(self, client, count, max_failures) as run:
            while suggestion := run.next():
                _show(bar, run.result)
                run.value = call(dict(suggestion.point))
            _show(bar, run.result)
        return run.result

    @overload
    def ask(self, *, client: str | None = None) -> Suggestion: ...
    @overload
    def ask(self, count: int, *, client: str | None = None) -> list[Suggestion]: ...
    def ask(
        self, count: int | None = None, *, client: str | None = None
    ) -> Suggestion | list[Suggestion]:
        """The next point, or a list of up to `count`. A named client gets its open ones first."""
        suggestions, stop = self._ask(count=count, client=client)
        if count is not None:
            return suggestions
        if not suggestions:
            raise NoPoint(f"the campaign has no point to give: {stop.reason}")
        return suggestions[0]

    def _ask(self, **options: Any) -> tuple[list[Suggestion], Record]:
        asked = self._connection.post(f"{self._path}/ask", options)
        suggestions = [Suggestion(one.id, one.point, asked.stop, one) for one in asked.suggestions]
        return suggestions, asked.stop

    def tell(
        self, where: Where | Iterable[Where], value: Any, *, changed: str | None = None
    ) -> Record:
        """Stores the value at a suggestion or a point; or a list of them, all or none.

        A value is a number, a limit such as "<5", a bool, a dict of outcomes, or a simulator's
        outputs. None or NaN is a failure to try again later. A dict may also hold the API's
        fields: `{"value": 81.4, "sd": 0.3}`, `{"failed": "unreachable"}`.
        """
        if isinstance(where, Suggestion | str | Mapping):
            readings = [Reading(where, value)]
        else:
            readings = readings_of(list(where), list(value))
        try:
            entries = [reading.entry(self._known) for reading in readings]
            body = entries[0] if len(entries) == 1 else {"observations": entries}
            told = self._connection.post(f"{self._path}/tell", body, changed=changed)
        except BaseException as error:
            if isinstance(error, Error):
                error.readings = readings
            note_on(error, readings)
            raise
        answered = {entry.get("suggestion") for entry in entries}
        self.untold[:] = [one for one in self.untold if one.suggestion not in answered]
        return told

    def tell_table(self, source: Any, **options: Any) -> Record:
        """Stores a filled work list, or any table or labelled array of readings."""
        path = f"{self._path}/tell"
        if data := labelled(source, options.get("value")):
            options.pop("value", None)
            return self._connection.post(path, {"observations": data.as_readings()}, **options)
        return self._connection.upload(path, file_of(source).form(options))

    def work_list(self, path: PathLike, count: int | None = None) -> None:
        """Writes `count` new points that never expire, or else the open ones, as CSV to fill in.

        It replaces no file, since that one may hold readings.
        """
        with Path(path).open("xb") as file:
            try:
                file.write(self._work_list(count))
            except BaseException:
                file.close()
                Path(path).unlink()
                raise

    def _work_list(self, count: int | None) -> bytes:
        if count is None:
            return self._connection.send("GET", f"{self._path}/suggestions.csv", {})
        return self._connection.send("POST", f"{self._path}/ask", {"count": count, "format": "csv"})

    def suggestions(self, **options: Any) -> Table:
        """The open ones, those in another `state`, or `all=True`."""
        return Table(self._connection.items(f"{self._path}/suggestions", **options))

    def correct(self, observation: Any, **fields: Any) -> Record:
        """Replaces a reading's `value`, `values`, `outputs`, `point`, `sd` or `metadata`."""
        return self._connection.patch(f"{self._path}/observations/{id_of(observation)}", fields)

    def retract(self, observation: Any) -> None:
        """Takes a reading out of the fit. It stays on record."""
        self._connection.delete(f"{self._path}/observations/{id_of(observation)}")

    def priors(self) -> Table:
        return Table(self._connection.items(f"{self._path}/priors"))

    def add_prior(self, source: Any, **options: Any) -> Record:
        """Adds any one prior that `Lab.create` takes, with its `name`, `outcome` and options."""
        path = f"{self._path}/priors"
        if (specs := specs_of(source, options)) is None:
            return self._connection.upload(path, file_of(source).form(options))
        check_needs_no_file(options)
        if len(specs) != 1:
            raise Invalid("sample= is for a series' history; choose one sample for a prior")
        return self._connection.post(path, specs[0])

    def remove_prior(self, prior: Any) -> None:
        self._connection.delete(f"{self._path}/priors/{id_of(prior)}")


def _show(bar: "tqdm[Any]", result: Record) -> None:
    waiting = ", ".join(obstacle.code for obstacle in result.waiting_for)
    status = f"ended: {result.reason}" if result.reason else waiting and f"waiting for: {waiting}"
    bar.set_postfix_str(status, refresh=False)
    bar.update(result.readings - bar.n)
