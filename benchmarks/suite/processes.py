"""Runs programs, and measures each as a whole."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Container
from dataclasses import dataclass

Word = str | int | float | os.PathLike[str]


class Failure(Exception):
    """A section could not be measured."""


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    errors: str
    seconds: float
    peak_bytes: int


def measure(*command: Word, statuses: Container[int] = (0,)) -> Finished:
    """Waits for a command. Any exit status but those given is a Failure."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        try:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            raise Failure(f"{words[0]}: {error.strerror}") from error
        try:
            # Only wait4 gives the peak memory of one child rather than of all.
            _, status, usage = os.wait4(process.pid, 0)
        except BaseException:
            process.kill()
            process.wait()
            raise
        seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        finished = Finished(process.returncode, output.read(), errors.read(), seconds, 1024 * usage.ru_maxrss)
    if finished.status not in statuses:
        said = (finished.output + finished.errors).strip().splitlines()[-20:]
        raise Failure("\n".join([f"{shlex.join(words)} ended with status {finished.status}", *said]))
    return finished
