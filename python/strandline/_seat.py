"""The name under which a run asks, where the user gives none."""

import getpass
import itertools
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def seat(campaign: str) -> Iterator[str]:
    """The first of this user's names on this machine that no run of the campaign holds.

    Runs side by side thus get different points, and one that starts after a crash gets the point
    that was left open. The system frees a lock however its holder ends.
    """
    user = getpass.getuser()
    folder = Path(tempfile.gettempdir(), f"strandline-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    for number in itertools.count(1):
        lock = FileLock(folder / f"{campaign}-{number}", blocking=False, thread_local=False)
        try:
            held = lock.acquire()
        except Timeout:
            continue
        with held:
            yield f"{user}@{socket.gethostname()}/{number}"
        return
