"""A run of similar samples, which learn from each other."""

from typing import Any

from ._campaign import Campaign
from ._files import file_of
from ._form import check_needs_no_file, specs_of
from ._json import rows_of
from ._resource import Resource, id_of
from ._table import Table


class Series(Resource):
    """Gives each new campaign what it has learned from the samples before."""

    _collection = "series"

    def next(self, name: str | None = None) -> Campaign:
        """Creates the campaign on the next sample."""
        info = self._connection.post(f"{self._path}/campaigns", {"name": name})
        return Campaign(self._connection, info)

    def campaigns(self, *, under_way: bool | None = None) -> list[Campaign]:
        """All of them, or only those that have yet to join the history."""
        listed = self._connection.items(f"{self._path}/campaigns", under_way=under_way)
        return [Campaign(self._connection, info) for info in listed]

    def samples(self) -> Table:
        """Each sample's count of `readings`, `share` and `verdict`, and whether it is `unusual`."""
        return Table(self._connection.items(f"{self._path}/samples"))

    def readings(self, sample: Any) -> Table:
        """One sample's points and values."""
        found = self._connection.get(f"{self._path}/samples/{id_of(sample)}")
        values = found["values"]
        columns = {"values": rows_of(values)} if isinstance(values, dict) else {"value": values}
        noise = {"sd": found["sds"]} if found.get("sds") else {}
        return Table(rows_of({"point": rows_of(found.points)} | columns | noise))

    def add(self, source: Any, **options: Any) -> list[str]:
        """Adds the samples in any one source of a history, or one by `name`; returns their ids."""
        path = f"{self._path}/samples"
        if (specs := specs_of(source, options)) is None:
            added = self._connection.upload(path, file_of(source).form(options))
        else:
            check_needs_no_file(options)
            added = self._connection.post(path, {"history": specs})
        return list(added.samples)

    def exclude(self, sample: Any) -> None:
        """Keeps a sample from being learned from."""
        self._connection.patch(f"{self._path}/samples/{id_of(sample)}", {"excluded": True})

    def include(self, sample: Any) -> None:
        self._connection.patch(f"{self._path}/samples/{id_of(sample)}", {"excluded": False})

    def remove(self, sample: Any) -> None:
        """Deletes a sample that was uploaded, or whose campaign is deleted."""
        self._connection.delete(f"{self._path}/samples/{id_of(sample)}")

    def plan(self, count: int | None = None) -> Table:
        """The best fixed sites. Its `details` hold the `wrong_share` to expect."""
        plan = self._connection.get(f"{self._path}/plan", count=count)
        return Table([{"point": point} for point in plan.pop("points")], plan)

    def savings(self) -> Table:
        """The share mapped wrongly after each count of readings, in a replay of the history."""
        savings = self._connection.get(f"{self._path}/savings")
        return Table(savings.pop("steps"), savings)

    def _facts(self) -> dict[str, Any]:
        info = self.info
        return {
            "Axes": ", ".join(info.axes),
            "Tags": ", ".join(info.get("tags", [])) or None,
            "Samples": info.sample_count,
            "Unusual": sum(bool(sample.get("unusual")) for sample in info.samples),
            "Campaigns under way": info.campaigns_under_way,
        }
