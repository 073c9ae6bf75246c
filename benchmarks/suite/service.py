"""Durable submissions to `stowage serve` over loopback."""

import asyncio
import json
import re
import sqlite3
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from suite.bench import STOWAGE, Bench
from suite.markdown import paragraphs, table, targets
from suite.processes import Failure

CLIENTS = (1, 8, 32)
TARGET = 1000


def body_of(index: int) -> str:
    return json.dumps({"name": f"job{index}", "image": "app", "command": "true", "cpu": "100m", "memory": "128Mi"})


@contextmanager
def serving(database: Path, jobs: int) -> Iterator[int]:
    """Gives the port. The service is killed at the end, with no chance to flush."""
    words = [str(STOWAGE), "serve", "--db", str(database), "--listen", "127.0.0.1:0", "--max-queued", str(jobs)]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True) as process:
        try:
            line = process.stdout.readline() if process.stdout else ""
            if not (ready := re.match(r"Listening on http://127\.0\.0\.1:(\d+)", line)):
                raise Failure(f"the service did not start: {line}")
            yield int(ready[1])
        finally:
            process.kill()


async def client(port: int, indices: Iterator[int], waits: list[float]) -> None:
    """Sends one job after another, each when the last is acknowledged."""
    streams = None
    for index in indices:
        start, body = time.monotonic(), body_of(index)
        reader, writer = streams = streams or await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"POST /v1/jobs HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nIdempotency-Key: {index}\r\n"
                     f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = re.search(rb"content-length: *(\d+)", head)
        reply = await reader.readexactly(int(length[1]) if length else 0)
        if head.split()[1] != b"201":
            raise Failure(f"a submission was refused: {reply.decode()}")
        waits.append(time.monotonic() - start)
        if b"connection: close" in head:
            writer.close()
            streams = None
    if streams:
        streams[1].close()


async def submit(port: int, jobs: int, clients: int) -> list[float]:
    indices = iter(range(jobs))
    waits: list[float] = []
    await asyncio.gather(*(client(port, indices, waits) for _ in range(clients)))
    return waits


def names_kept(port: int) -> list[str]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    names: list[str] = []
    after = ""
    while page := json.load(direct.open(f"http://127.0.0.1:{port}/v1/jobs?limit=1000{after}"))["jobs"]:
        names += [job["name"] for job in page]
        after = f"&after={page[-1]['id']}"
    return names


def measure_service(database: Path, jobs: int, clients: int) -> tuple[float, list[float]]:
    """Submissions a second, and how long each took."""
    try:
        with serving(database, jobs) as port:
            start = time.monotonic()
            waits = asyncio.run(submit(port, jobs, clients))
            rate = jobs / (time.monotonic() - start)
        with serving(database, jobs) as port:
            kept = names_kept(port)
    except (OSError, EOFError) as error:
        raise Failure(f"the service was lost: {error}") from error
    if sorted(kept) != sorted(f"job{index}" for index in range(jobs)):
        raise Failure(f"{jobs} jobs were acknowledged, but after a kill the service has {len(kept)}")
    return rate, waits


def measure_baseline(database: Path, jobs: int) -> tuple[float, list[float]]:
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                 "CREATE TABLE jobs (id INTEGER PRIMARY KEY, key TEXT UNIQUE, body TEXT)")
        waits = []
        for index in range(jobs):
            start = time.monotonic()
            connection.execute("INSERT INTO jobs (key, body) VALUES (?, ?)", (str(index), body_of(index)))
            waits.append(time.monotonic() - start)
    return jobs / sum(waits), waits


def row(name: str, rate: float, waits: list[float]) -> list[str]:
    ordered = sorted(waits)
    return [name, f"{rate:,.0f}", *(f"{1000 * ordered[int(share * len(ordered))]:.2f} ms" for share in (0.5, 0.99))]


def service(bench: Bench) -> str:
    jobs = bench.size(10_000, 100)
    runs = {clients: measure_service(bench.scratch / f"service-{clients}.db", jobs, clients) for clients in CLIENTS}
    rows = [row(f"The service, {clients} at a time", *run) for clients, run in runs.items()]
    rows.append(row("Baseline: a commit each, no HTTP", *measure_baseline(bench.scratch / "baseline.db", jobs)))
    rate = runs[CLIENTS[-1]][0]
    return paragraphs(
        table([f"{jobs:,} submissions", "A second", "Median", "99th percentile"], rows),
        targets((f"{TARGET:,} durable submissions a second, {CLIENTS[-1]} at a time", f"{rate:,.0f}", rate >= TARGET)))
