"""How closely `--time-limit` is kept, and whether a short one still gives valid plans."""

from suite.bench import OPENB, SHOP, TIANCHI, Bench
from suite.markdown import seconds, table, yes_or_no


def time_limit(bench: Bench) -> str:
    limits = bench.size({SHOP: [1, 3, 10], OPENB: [2, 10], TIANCHI: [5, 20]},
                        {SHOP: [1], OPENB: [2], TIANCHI: [8]})
    rows = []
    for cluster, its_limits in limits.items():
        for limit in its_limits:
            run = bench.optimize(cluster, limit)
            run.check(run.cheapest())
            excess = run.command.seconds / limit - 1
            rows.append([cluster.name, f"{limit} s", seconds(run.command.seconds), f"{excess:+.1%}",
                         yes_or_no(excess <= 0.05), str(len(run.front)), f"{run.cheapest().price:,.1f}"])
    return table(["Cluster", "Limit", "Whole command", "Difference", "At most 5% over", "Plans", "Cheapest"], rows)
