"""Round-robin placement of new work on a generated cluster."""

import json

from suite.bench import PROGRAMS, STOWAGE, Bench
from suite.markdown import paragraphs, seconds, targets
from suite.processes import measure

REPLICAS_A_JOB = 100
TARGET = 50_000


def placement(bench: Bench) -> str:
    nodes, replicas = bench.size((5000, 100_000), (50, 1000))
    cluster, jobs, plan = (bench.scratch / name for name in ("placement.json", "jobs.csv", "placed.json"))
    measure(PROGRAMS / "generate_cluster", "--nodes", nodes, "--pods", 4 * nodes, "--seed", 1, "-o", cluster)
    rows = [f"job{index},{REPLICAS_A_JOB},100m,128Mi\n" for index in range(replicas // REPLICAS_A_JOB)]
    jobs.write_text("name,replicas,cpu,memory\n" + "".join(rows))
    calls = measure(PROGRAMS / "placement", cluster, "--replicas", replicas).output
    reading = measure(STOWAGE, "queues", cluster)
    command = measure(STOWAGE, "place", cluster, "--jobs", jobs, "-o", plan, "--json")
    placed = json.loads(command.output)["placed"]
    measure(STOWAGE, "verify", cluster, "--plan", plan)
    rates = [(row.split("|")[1].strip(), float(row.split("|")[4])) for row in calls.strip().splitlines()[2:]]
    return paragraphs(
        calls,
        f"The whole command placed {placed:,} replicas, {REPLICAS_A_JOB} a job, in {seconds(command.seconds)}. "
        f"Reading the snapshot alone takes {seconds(reading.seconds)}.",
        targets(*((f"{TARGET:,} a second, at {size} a job", f"{rate:,.0f}", rate >= TARGET) for size, rate in rates)))
