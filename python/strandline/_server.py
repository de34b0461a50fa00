"""The server that comes with this package, as a child process that cannot outlive it."""

import logging
import os
import re
import subprocess
import sys
import threading
import weakref
from collections import deque
from importlib.metadata import files
from pathlib import Path
from typing import IO
from urllib.parse import quote

from ._errors import Unavailable

PROGRAM = "strandline.exe" if sys.platform == "win32" else "strandline"
LINES_KEPT = 20

logger = logging.getLogger("strandline.server")


class Server:
    """Serves a database on a free loopback port, until it is stopped or no longer referred to.

    It ends when its standard input does, which the system sees to however Python ends.
    """

    def __init__(self, database: Path, token: str | None) -> None:
        self.database = database
        self._process = process = _start(database, token)
        assert process.stdin and process.stderr
        _lifelines.add(process.stdin)
        self._last_words: deque[str] = deque(maxlen=LINES_KEPT)
        self._stop = weakref.finalize(self, _stop, process, process.stdin)
        try:
            self.url = self._await_address(process.stderr)
        except BaseException:
            self.stop()
            process.stderr.close()
            raise
        relay = (process.stderr, self._last_words)
        threading.Thread(target=_relay, args=relay, name="strandline log", daemon=True).start()

    def stop(self) -> None:
        self._stop()

    def check(self) -> None:
        """Raises if the server has ended, since no waiting would bring it back."""
        if not self._stop.alive:
            raise Unavailable(f"this lab is closed: open {self.database} again with local()")
        # To a forked process, which is not its parent, it seems to have ended with 0.
        if code := self._process.poll():
            raise self._failure(f"ended with the code {code}")

    def _await_address(self, log: IO[bytes]) -> str:
        for line in map(_text, log):
            if address := re.search(r"listening on (http://127[\d.:]+)$", line):
                return address[1]
            self._last_words.append(line)
        raise self._failure("did not start")

    def _failure(self, what: str) -> Unavailable:
        return Unavailable("\n".join([f"the server of {self.database} {what}:", *self._last_words]))


def _program() -> Path:
    """Where the installer put it, whether or not that is on the PATH."""
    # `pip install --target` moves it there after writing the record.
    moved = Path(__file__).parents[1] / "bin" / PROGRAM
    recorded = [Path(file.locate()) for file in files("strandline") or [] if file.name == PROGRAM]
    for path in [moved, *recorded]:
        if path.is_file():
            return path
    raise Unavailable("the strandline program is missing: install the package again")


def _start(database: Path, token: str | None) -> subprocess.Popen[bytes]:
    inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("STRANDLINE_")}
    own = {"STRANDLINE_DATABASE_URL": f"sqlite://{quote(str(database))}"}
    return subprocess.Popen(
        [_program(), "serve", "--listen", "127.0.0.1:0", "--until-stdin-closes"],
        env=inherited | own | ({"STRANDLINE_TOKEN": token} if token else {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        bufsize=0,
        # Ctrl-C and a notebook's interrupt go to the whole group, and are not meant for it.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _stop(process: subprocess.Popen[bytes], lifeline: IO[bytes]) -> None:
    lifeline.close()
    process.wait()


def _relay(log: IO[bytes], last_words: deque[str]) -> None:
    """Keeps the pipe empty, since a full one would stall the server."""
    with log:
        for line in map(_text, log):
            last_words.append(line)
            logger.debug("%s", line)


def _text(line: bytes) -> str:
    return line.decode(errors="replace").rstrip()


def _let_go() -> None:
    """Closes a forked process's copies of the pipes, which would keep the servers alive."""
    for lifeline in _lifelines:
        lifeline.close()


_lifelines: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)
