"""The `antecede` command as a process that is forked from one which has made its imports.

That spares each start about two seconds. Whatever the command starts in turn starts as usual.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

ANTECEDE = Path(sys.executable).parent / "antecede"

PRELOADED = [
    "antecede.cli",
    "antecede.server.api.app",
    "antecede.server.store.schema",
    "antecede.server.worker.process",
    "kombu.transport.redis",
    "psycopg",
    "pytest",
    "scipy.linalg",
    "scipy.special",
    "uvicorn.protocols.http.auto",
]

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(PRELOADED)


def _read_at_import(environment: Mapping[str, str]) -> dict[str, str]:
    prefixes = ("PYTHON", "NUMBA", "XDG_", "LC_", "LANG", "HOME")
    return {name: value for name, value in environment.items() if name.startswith(prefixes)}


_USUAL = _read_at_import(os.environ)


def can_fork(environment: Mapping[str, str]) -> bool:
    return _read_at_import(environment) == _USUAL


class Forked:
    """Like a `Popen` in a session of its own, which appends its output and its errors to files."""

    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], cwd: Path, *logs: Path
    ) -> None:
        for log in logs:
            log.touch()
        self._process = _CONTEXT.Process(target=_run, args=(arguments, environment, cwd, logs))
        self._process.start()
        self.pid = self._process.pid or 0

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self, timeout: float | None = None) -> int | None:
        self._process.join(timeout)
        return self.poll()

    def terminate(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        self._process.kill()


def _run(
    arguments: Sequence[str], environment: Mapping[str, str], cwd: Path, logs: Sequence[Path]
) -> None:
    from antecede.cli import main

    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for descriptor, log in enumerate(logs, 1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), descriptor)
    sys.argv = ["antecede", *arguments]
    main()


def kill_group(process: Forked | subprocess.Popen[bytes]) -> None:
    process.kill()  # It may be too young to lead a group.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def antecede(*arguments: object, **settings: str) -> subprocess.CompletedProcess[bytes]:
    """Runs the command to its end, with `settings` added to its environment."""
    words, environment = list(map(str, arguments)), os.environ | settings
    if not can_fork(environment):
        return subprocess.run([ANTECEDE, *words], capture_output=True, env=environment)
    with tempfile.TemporaryDirectory() as folder:
        logs = Path(folder, "output"), Path(folder, "errors")
        process = Forked(words, environment, Path.cwd(), *logs)
        try:
            code = process.wait() or 0
        finally:
            kill_group(process)
        return subprocess.CompletedProcess(words, code, *(log.read_bytes() for log in logs))
