"""The size and speed of the page of a generated cluster."""

import json
import statistics

from suite.bench import PROGRAMS, ROOT, STOWAGE, Bench, Cluster, Run
from suite.markdown import paragraphs, seconds, table, targets
from suite.processes import measure
from suite.scale import PODS_A_NODE


def plain_json_bytes(run: Run) -> int:
    """The size of the front's plan files without their spaces, which a page could hold instead."""
    total = 0
    for plan in run.front:
        text = measure(STOWAGE, "choose", run.folder, "--id", plan.id, "-o", "-").output
        total += len(json.dumps(json.loads(text), separators=(",", ":")))
    return total


def size(value: int) -> str:
    return f"{value / 1e6:,.1f} MB"


def milliseconds(value: float) -> str:
    return f"{1000 * value:.0f} ms"


def report(bench: Bench) -> str:
    nodes, moves = bench.size((5000, 100), (30, 5))
    pods = PODS_A_NODE * nodes
    options = ("--evaluations", "2") if bench.quick else ()
    cluster = Cluster(f"generated-{nodes}", bench.scratch / "generated.json", options)
    measure(PROGRAMS / "generate_cluster", "--nodes", nodes, "--pods", pods, "--seed", 1, "-o", cluster.snapshot)
    run = bench.optimize(cluster, None)
    cluster.snapshot.unlink()

    page = bench.scratch / "report.html"
    written = measure(STOWAGE, "report", run.folder, "-o", page)
    page_bytes = page.stat().st_size
    timed = json.loads(measure("node", ROOT / "benchmarks" / "report_page.js", page, moves).output)
    slowest = max(timed["sliders"])
    rows = [["Plans", f"{len(run.front)}, of up to {max(plan.moves for plan in run.front):,} moves"],
            ["Plans whose details are left out", str(timed["left_out"])],
            ["`report` takes", seconds(written.seconds)],
            ["The page", size(page_bytes)],
            ["The same plans as plain JSON", size(plain_json_bytes(run))],
            ["Until the headline and the front show", seconds(timed["headline"])],
            [f"A slider, the median of {moves} moves", milliseconds(statistics.median(timed["sliders"]))]]
    return paragraphs(
        table([f"{nodes:,} nodes, {pods:,} pods", "Measured"], rows),
        targets(("Under 20 MB", size(page_bytes), page_bytes < 20e6),
                ("Every view shows in 3 s", seconds(timed["whole"]), timed["whole"] <= 3),
                ("Follows a slider within 100 ms", f"{milliseconds(slowest)} at worst", slowest <= 0.1)))
