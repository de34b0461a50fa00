"""Settings and data of every kind, as the form that creates a campaign or a series."""

from collections.abc import Iterator, Mapping
from typing import Any

from ._connection import Part
from ._errors import Invalid
from ._files import File, fields, file_of, outline_of
from ._json import encode, spell
from ._labelled import labelled
from ._resource import Resource

READING_OPTIONS = {
    *("axes", "value", "sheet", "block", "where", "missing", "layout", "header"),
    *("delimiter", "decimal", "encoding", "dates", "extent", "sample", "outcome"),
}
SETTINGS_BY_AXIS = {"axis_units", "monotonic", "period"}


def specs_of(source: Any, options: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """A prior or samples in the API's JSON, or None if the source has to go as a file."""
    own = {name: options[name] for name in ("name", "outcome") if options.get(name) is not None}
    if isinstance(source, Resource):
        return [{"campaign": source.id} | own]
    if isinstance(source, Mapping) and source.keys() & {"points", "grid", "campaign"}:
        return [own | dict(source)]
    if (data := labelled(source, options.get("value"))) is None:
        return None
    if options.get("sample") is None:
        return [data.as_prior() | own]
    return [own | one.as_prior() | {"name": name} for name, one in data.samples(options["sample"])]


def check_needs_no_file(options: Mapping[str, Any]) -> None:
    """Refuses options that `specs_of` would pass over."""
    if unused := [name for name in options if name not in ("name", "outcome", "value", "sample")]:
        raise Invalid(f"only a path, a plain table or a bare array takes {', '.join(unused)}")


def check_samples_are_named(history: Any, given: Mapping[str, Any]) -> None:
    """Without `sample`, a whole lot would become one sample with an axis too many."""
    if given.get("sample") is None and (data := labelled(history, given.get("value"))):
        raise Invalid(
            f"say which of {list(data.axes)} tells the samples apart with sample=, "
            "or put a single sample in a list"
        )


def form_of(field: str, listed_as: str, sources: Any, given: Mapping[str, Any]) -> list[Part]:
    """The form with `sources` as files in `field`, or in the settings' list `listed_as`."""
    settings = {name: value for name, value in given.items() if value is not None}
    options = {name: settings.pop(name) for name in list(settings) if _is_option(name)}
    sources = _listed(sources)
    specs, files = _sorted(sources, options)
    parts = [part for n, file in enumerate(files, 1) for part in file.parts(field, f"{field}.{n}.")]
    for name, reader in [("candidates", file_of), ("cells", file_of), ("region", outline_of)]:
        if name in settings:
            parts += reader(settings.pop(name)).parts(name, f"{name}.")
    if specs:
        settings[listed_as] = [*settings.get(listed_as, []), *specs]
        settings |= _units(sources[0], given)
    if not parts:
        check_needs_no_file(options)
    if specs and not files:
        # Without `outcomes`, `outcome` is also a setting: the name of the one value.
        spent = {"value", "sample"} | ({"outcome"} if "outcomes" in settings else set())
        options = {name: option for name, option in options.items() if name not in spent}
    settings |= {name: spell(settings[name]) for name in SETTINGS_BY_AXIS & settings.keys()}
    return [("spec", (None, encode(settings))), *parts, *fields(options)]


def _is_option(name: str) -> bool:
    """Whether it says how to read files, or one of them, as `prior.2.block` does."""
    return name.rpartition(".")[2] in READING_OPTIONS


def _listed(sources: Any) -> list[Any]:
    if sources is None:
        return []
    return list(sources) if isinstance(sources, list | tuple | Iterator) else [sources]


def _sorted(sources: list[Any], options: Mapping[str, Any]) -> tuple[list[Any], list[File]]:
    specs: list[Any] = []
    files: list[File] = []
    for source in sources:
        if (own := specs_of(source, options)) is None:
            files.append(file_of(source))
        elif files:
            # The server takes files last, and the first prior may decide the domain.
            raise Invalid("in a list, put paths and plain tables after labelled data and campaigns")
        else:
            specs += own
    return specs, files


def _units(source: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The units of a source, where the settings do not say otherwise."""
    units: dict[str, Any] = {}
    if data := labelled(source, given.get("value")):
        by_axis = {axis: u for axis, u in data.axis_units.items() if axis != given.get("sample")}
        if by_axis and not given.keys() & {"domain", "axis_units"}:
            units["axis_units"] = by_axis
        if data.unit and not given.keys() & {"unit", "outcomes", "type"}:
            units["unit"] = data.unit
    return units
