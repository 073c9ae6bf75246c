"""Time limits on clusters whose shapes slow a planner down, and memory on a long history of usage."""

import math

from suite.bench import STOWAGE, TOOLS, Bench, Cluster
from suite.markdown import megabytes, paragraphs, seconds, table, yes_or_no
from suite.processes import measure

SHAPES = ["plain", "vpa", "anti", "spread", "soft", "budgets", "giant", "giant-spread", "giant-budget", "pending",
          "pending-near", "pools", "extended"]


def awkward(bench: Bench) -> str:
    sizes = [(shape, scale, limit) for scale, limit in ((1, 2), (20, 10)) for shape in SHAPES] + [("pools", 10, 10)]
    rows = []
    for shape, scale, limit in bench.size(sorted(sizes), [("pools", 1, 1)]):
        file = bench.scratch / "awkward.json"
        measure(TOOLS / "awkward-cluster", shape, scale, file)
        run = bench.optimize(Cluster(f"{shape}-{scale}", file), limit)
        plan = run.cheapest()
        rows.append([f"{shape} {scale}", f"{limit} s", seconds(run.command.seconds),
                     yes_or_no(run.command.seconds <= 1.05 * limit), megabytes(run.command.peak_bytes),
                     f"{1 - plan.price / run.today.price:.1%}",
                     f"{plan.price / run.bound - 1:.1%}" if run.bound else ""])
    return table(["Shape and scale", "Limit", "Whole command", "At most 5% over", "Memory", "Saved", "Above the bound"],
                 rows)


def long_usage(bench: Bench) -> str:
    days, pods = bench.size((365, 100), (40, 3))
    cluster = bench.scratch / "long-usage"
    cluster.mkdir()
    (cluster / "nodes.csv").write_text(f"node,cpu\nall,{pods}\n")
    (cluster / "pods.csv").write_text("pod,node,cpu\n" + "".join(f"p{pod},all,1\n" for pod in range(pods)))
    cycle = [f"{0.5 + 0.3 * math.sin(i * math.pi / 144) + i * 7919 % 101 / 1000:.4f}" for i in range(288 + pods)]
    history = bench.scratch / "history.csv"
    with history.open("w") as file:
        file.write(",".join(["time", *(f"p{pod}" for pod in range(pods))]) + "\n")
        for i in range(days * 288):
            file.write(",".join([str(1_700_000_100 + 300 * i), *cycle[i % 288:i % 288 + pods]]) + "\n")
    runs = {name: measure(program, "forecast", cluster, "--usage", f"cpu_cores={history}")
            for name, program in (("Release 0.1", bench.release()), ("Now", STOWAGE))}
    return paragraphs(f"`forecast` on {days} days of {pods} pods, a sample every 5 minutes:",
                      table(["Program", "Time", "Memory"],
                            [[name, seconds(run.seconds), megabytes(run.peak_bytes)] for name, run in runs.items()]))
