"""The rules of a measuring loop, whether a function or a Bluesky plan does the measuring."""

import logging
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, Self

from ._errors import Conflict, Error, Invalid, TooManyFailures
from ._json import Record
from ._readings import Reading, Suggestion, note_on
from ._seat import seat

if TYPE_CHECKING:
    from ._campaign import Campaign

NOTHING = object()

logger = logging.getLogger("strandline")


class Run:
    """One instrument's turn at a campaign: call `next`, measure, set `value`, and repeat.

    However its `with` block ends, that value reaches the server or else the caller.
    """

    def __init__(
        self, campaign: "Campaign", client: str | None, count: int | None, max_failures: int
    ) -> None:
        self._campaign = campaign
        self._client = client
        self._seat = ExitStack()
        self._count = count
        self._max_failures = max_failures
        self._failures_in_a_row = 0
        self._suggestion: Suggestion | None = None
        # Setting an attribute runs no code, so Ctrl-C cannot come between measuring and keeping.
        self.value: Any = NOTHING
        self.result = Record(readings=0, failures=0, recommended=False, reason=None, waiting_for=[])

    def next(self) -> Suggestion | None:
        """Tells what was measured, and gives the next point unless the run is over."""
        if self._suggestion is None:
            self._tell_leftovers()
        self._tell()
        if self._failures_in_a_row >= max(self._max_failures, 1):
            raise TooManyFailures(f"{self._failures_in_a_row} measurements in a row failed")
        if self._count is not None and self.result.readings >= self._count:
            self.result["reason"] = "count"
            return None
        suggestions, stop = self._campaign._ask(count=1, client=self._client)
        self.result.update(stop)
        self._suggestion = None if stop.recommended or not suggestions else suggestions[0]
        return self._suggestion

    def __enter__(self) -> Self:
        self._client = self._client or self._seat.enter_context(seat(self._campaign.id))
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with self._seat:
            if error is not None:
                self._rescue(error)

    def _rescue(self, error: BaseException) -> None:
        """Stores or hands over a value that `error` has kept from being told."""
        if self._suggestion is None or self.value is NOTHING:
            return
        reading = Reading(self._suggestion, self.value)
        if isinstance(error, Invalid | Conflict):
            return  # Sending it again cannot help, and the exception carries it.
        self._campaign.untold.append(reading)
        if isinstance(error, Error):
            return
        note_on(error, [reading])
        logger.warning("storing the last reading; interrupt again to give up")
        with suppress(Error):
            self._campaign.tell(reading.where, reading.value)
            error.add_note("It has been stored since.")

    def _tell(self) -> None:
        if self._suggestion is None or self.value is NOTHING:
            return
        self._campaign.tell(self._suggestion, self.value)
        entry = Reading(self._suggestion, self.value).entry(self._campaign._known)
        self.value = NOTHING
        self.result["failures" if entry.get("failed") else "readings"] += 1
        self._failures_in_a_row = self._failures_in_a_row + 1 if entry.get("failed") else 0

    def _tell_leftovers(self) -> None:
        for reading in list(self._campaign.untold):
            try:
                self._campaign.tell(reading.where, reading.value)
            except (Invalid, Conflict):
                self._campaign.untold.remove(reading)
                raise
