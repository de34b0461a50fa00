"""A Bluesky plan that measures where a campaign asks."""

import asyncio
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from ._campaign import Campaign
from ._errors import Invalid
from ._extras import require
from ._json import Record
from ._run import Run

require("bluesky")
from bluesky import Msg, plan_stubs, preprocessors

T = TypeVar("T")
Plan = Generator[Msg, Any, T]


def scan(
    campaign: Campaign,
    detectors: Sequence[Any],
    motors: Mapping[str, Any],
    value: str | Callable[[dict[str, Any]], Any],
    *,
    count: int | None = None,
    client: str | None = None,
    max_failures: int = 5,
    md: Mapping[str, Any] | None = None,
) -> Plan[Record]:
    """Moves, reads and tells as one Bluesky run, by the rules of `Campaign.run`.

    `motors` has a device for each axis, by name. `value` is the field of an event that holds the
    reading, or a function from an event's data to anything that `Campaign.tell` takes.
    """
    if set(motors) != set(campaign.axes):
        raise Invalid(f"the motors are for {list(motors)}, and the axes are {campaign.axes}")
    devices = [*detectors, *motors.values()]
    metadata = {
        "plan_name": "strandline.scan",
        "detectors": [detector.name for detector in detectors],
        "motors": [motor.name for motor in motors.values()],
        "strandline": {"campaign": campaign.id, "url": campaign.url},
        **(md or {}),
    }
    run = Run(campaign, client, count, max_failures)

    def steps() -> Plan[None]:
        with run, ThreadPoolExecutor(1) as thread:
            while suggestion := (yield from _result(thread.submit(run.next))):
                moves = [item for a, m in motors.items() for item in (m, suggestion.point[a])]
                yield from plan_stubs.mv(*moves)
                event = yield from plan_stubs.trigger_and_read(devices)
                run.value = _reading({name: field["value"] for name, field in event.items()}, value)

    yield from preprocessors.stage_wrapper(preprocessors.run_wrapper(steps(), md=metadata), devices)
    return run.result


def _result(work: Future[T]) -> Plan[T]:
    """Waits without holding up the RunEngine. A pause rewinds to here, and measures nothing again."""
    yield from plan_stubs.checkpoint()
    while not work.done():
        yield from plan_stubs.wait_for([lambda: asyncio.to_thread(work.exception)])
    yield from plan_stubs.checkpoint()
    return work.result()


def _reading(data: dict[str, Any], value: str | Callable[[dict[str, Any]], Any]) -> Any:
    if callable(value):
        return value(data)
    if value not in data:
        raise Invalid(f"the event has no field {value!r}, only {data}")
    return data[value]
