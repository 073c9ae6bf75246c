"""`stowage operate`: a simulated week beside the Karpenter-like baseline, and its rounds on a large cluster."""

import json
import re
import subprocess
import time
import urllib.request
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from suite.api_stand_in import ApiStandIn
from suite.bench import DATA, PROGRAMS, STOWAGE, Bench
from suite.catalog import GENERAL
from suite.markdown import megabytes, paragraphs, seconds, table, targets
from suite.processes import Failure, measure

KEEPERS = {"production": "`operate --profile production`", "operate": "`operate`, with no survival rule",
           "karpenter": "Karpenter-like, in the order of 1.14",
           "karpenter-1.13": "Karpenter-like, in the order of 1.13"}


def week(bench: Bench) -> str:
    def replay(keeper: str) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(measure(
            PROGRAMS / "week", DATA / "kubernetes" / "company.json.gz", GENERAL, "--keeper", keeper,
            "--hours", bench.size(168, 1), "--threads", 1).output)
        return figures

    # Nothing here is timed, and the results do not depend on the threads.
    with ThreadPoolExecutor(2) as pool:
        weeks = dict(zip(KEEPERS, pool.map(replay, KEEPERS)))
    ours, theirs = weeks["operate"], [weeks["karpenter"], weeks["karpenter-1.13"]]
    cheaper = 1 - ours["price"] / min(each["price"] for each in theirs)
    share = ours["evictions"] / min(each["evictions"] for each in theirs)
    counts = ("evictions", "outages", "pending_minutes", "actions", "bought", "stops")
    return paragraphs(
        table(["Who consolidates", "Mean price", "Evictions", "Workloads taken down", "Pod-minutes Pending", "Plans",
               "Nodes bought", "Stops"],
              [[title, f"{weeks[name]['price']:.3f}", *(f"{weeks[name][key]:,}" for key in counts)]
               for name, title in reversed(KEEPERS.items())]),
        targets(("A mean price 5% under the better baseline's", f"{cheaper:.1%} under", cheaper >= 0.05),
                ("At most a third of its evictions", f"{share:.0%}", share <= 1 / 3),
                ("No workload down", str(ours["outages"]), ours["outages"] == 0)))


def next_round(url: str, after: dict[str, Any]) -> dict[str, Any]:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(3600):
        with opener.open(url + "/v1/rounds?limit=1") as reply:
            rounds: list[dict[str, Any]] = json.load(reply)["rounds"]
        if rounds and rounds[0] != after:
            return rounds[0]
        time.sleep(0.5)
    raise Failure("operate had no round for half an hour")


def follow_rounds(dump: Path, kubeconfig: Path) -> str:
    api = ApiStandIn(dump)
    kubeconfig.write_text(api.kubeconfig())
    start = time.monotonic()
    words = [str(STOWAGE), "operate", "--kubeconfig", str(kubeconfig), "--listen", "127.0.0.1:0", "--interval", "5s"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = (process.stdout.readline() if process.stdout else "").split()[-1]
            cold = next_round(url, {})
            listing, listings = api.listings[-1] - start, len(api.listings)
            changed = api.replace_pods(200, 0)
            searching = next_round(url, cold)
            api.replace_pods(200, 1)
            quiet = next_round(url, searching)
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        finally:
            process.kill()
    search, peak_bytes = cold["seconds"] - listing, 1024 * int(peak[1] if peak else 0)
    again = len(api.listings) - listings
    rows = [("The first, without its listing", search),
            ("One that searches again, from the last front", searching["seconds"]),
            ("One that needs no search", quiet["seconds"])]
    slower = max(searching["seconds"], quiet["seconds"])
    return paragraphs(
        table(["Round", "Time", "Share of the first"],
              [[name, seconds(took), f"{took / search:.1%}"] for name, took in rows]),
        f"The listing took {seconds(listing)}. About {changed} pods were replaced before each later round.",
        targets(("Later rounds list nothing", f"{again} requests, against {listings} at first", again == 0),
                ("They take a tenth of the time", f"At most {slower / search:.1%}", slower <= search / 10),
                ("Under 2 GB throughout", megabytes(peak_bytes), peak_bytes < 2e9)))


def rounds(bench: Bench) -> str:
    dump, nodes = bench.scratch / "rounds.json", bench.size(5000, 30)
    measure(PROGRAMS / "generate_cluster", "--nodes", nodes, "--pods", 30 * nodes, "--seed", 1, "-o", dump)
    # A command's peak memory is never under this process's own, which must therefore stay small.
    with ProcessPoolExecutor(1) as apart:
        text = apart.submit(follow_rounds, dump, bench.scratch / "kubeconfig").result()
    dump.unlink()
    return text
