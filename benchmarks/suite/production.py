"""What ordinary clusters save with no outage and with room for a loss, as an outside checker sees it."""

import json
from typing import Any

from suite.bench import DATA, PROGRAMS, TOOLS, Bench, Cluster, Plan, Run
from suite.markdown import paragraphs, table, targets
from suite.processes import Word, measure

CATALOG = DATA / "catalogs" / "aws-us-east-1.csv"
HEADER = ["Plan", "Dollars an hour", "Saved", "Nodes", "Moves", "Outages", "Stranded by a node", "By a zone"]

# The real Karpenter 1.12.1 on after-peak, in the cheaper of two runs.
KARPENTER_PRICE = 11.36


def optimize(bench: Bench, name: str, *options: Word) -> Run:
    snapshot = DATA / "kubernetes" / f"{name}.json.gz"
    return bench.optimize(Cluster(name, snapshot, ("--prices", CATALOG, *options)), bench.size(None, 1))


def judged(run: Run, plan: Plan, allow: str = "start-first,empty-dir") -> dict[str, Any]:
    command: list[Word] = [TOOLS / "check-plan", run.cluster.snapshot, run.export(plan), "--catalog", CATALOG]
    node, zone = (json.loads(measure(*command, "--allow", allow, "--lose", loss).output) for loss in ("node", "zone"))
    return {**node, "by_zone": zone["stranded"], "saved": 1 - node["price_after"] / node["price_before"]}


def row(name: str, verdict: dict[str, Any]) -> list[str]:
    counts = (str(verdict[key]) for key in ("nodes_after", "moves", "outages", "stranded", "by_zone"))
    return [name, f"{verdict['price_after']:.2f}", f"{verdict['saved']:.1%}", *counts]


def company(bench: Bench) -> str:
    def cheapest(*options: Word, allow: str = "start-first,empty-dir") -> dict[str, Any]:
        run = optimize(bench, "company", *options)
        return judged(run, run.cheapest(), allow)

    default = optimize(bench, "company")
    node = cheapest("--profile", "production")
    zone = cheapest("--profile", "production", "--survive", "zone")
    evicting = "sole-replica,empty-dir"
    rows = [row("Do nothing", judged(default, default.today)),
            row("No option", cheapest()),
            row(f"`--allow {evicting}`", cheapest("--allow", evicting, allow=evicting)),
            row("`--profile production`", node),
            row("The same with `--survive zone`", zone)]
    return paragraphs(table(HEADER, rows), targets(
        ("With the profile, 38% saved", f"{node['saved']:.1%}", node["saved"] >= 0.38),
        ("No outage, and at most 1 pod stranded by a node", f"{node['outages']} and {node['stranded']}",
         node["outages"] == 0 and node["stranded"] <= 1),
        ("With `--survive zone`, 27% saved", f"{zone['saved']:.1%}", zone["saved"] >= 0.27),
        ("No outage, and at most 4 pods stranded by a zone", f"{zone['outages']} and {zone['by_zone']}",
         zone["outages"] == 0 and zone["by_zone"] <= 4)))


def after_peak(bench: Bench) -> str:
    run = optimize(bench, "after-peak", "--allow", "start-first,empty-dir")
    careful = optimize(bench, "after-peak", "--profile", "production")
    cheapest = judged(run, run.cheapest())
    gentle = judged(run, run.gentlest_within(KARPENTER_PRICE) or run.cheapest())
    rows = [row("Do nothing", judged(run, run.today)),
            row("`--allow start-first,empty-dir`: cheapest", cheapest),
            row(f"The same: fewest moves at {KARPENTER_PRICE}", gentle),
            row("`--profile production`: cheapest", judged(careful, careful.cheapest()))]
    return paragraphs(table(HEADER, rows), targets(
        ("5% under Karpenter's price, which is 10.79", f"{cheapest['price_after']:.2f}",
         cheapest["price_after"] <= 0.95 * KARPENTER_PRICE),
        ("Karpenter's price in at most 256 moves", str(gentle["moves"]),
         gentle["price_after"] <= KARPENTER_PRICE and gentle["moves"] <= 256),
        ("No outage in either", f"{cheapest['outages']} and {gentle['outages']}",
         cheapest["outages"] + gentle["outages"] == 0)))


def steady(bench: Bench) -> str:
    priced: list[Word] = ["--prices", CATALOG]
    clusters: list[tuple[str, list[Word]]] = [
        ("company", priced), ("after-peak", priced), ("shop", priced), ("openb", ["--time-limit", 5])]
    rows = []
    for name, options in bench.size(clusters, clusters[:1]):
        found = json.loads(measure(PROGRAMS / "steady", DATA / "kubernetes" / f"{name}.json.gz", *options).output)
        rows.append([name, f"{found['cheapest']:.1%}", f"{found['steady']:.1%}", f"{found['moves']:,}",
                     f"{found['hot_today']:.1f} and {found['hot_after']:.1f}", f"{found['gain_again']:.1%}",
                     f"{found['moves_again']:,}"])
    return table(["Cluster", "`cheapest` saves", "`steady` saves", "Moves", "Hot spots, today and after",
                  "The second run's best gain", "Its moves"], rows)
