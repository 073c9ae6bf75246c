"""Runs that may buy nodes, beside the same runs that only re-pack, and beside the real Karpenter."""

import json
from dataclasses import dataclass
from pathlib import Path

from suite.bench import DATA, PROGRAMS, TOOLS, Bench, Cluster, Run
from suite.markdown import paragraphs, seconds, table, targets
from suite.processes import Word, measure
from suite.production import CATALOG, KARPENTER_PRICE

GENERAL = DATA / "catalogs" / "aws-general.csv"
LIFTED = "start-first,empty-dir,sole-replica,job"
COMPANY_BOUND = 4.836
KARPENTER_DEARER_PRICE = 11.72


@dataclass(frozen=True)
class Pair:
    name: str
    repacking: Run
    buying: Run
    bought: int

    def slowdown(self) -> float:
        return self.buying.command.seconds / self.repacking.command.seconds

    def greedy_price(self) -> float:
        greedy = self.buying.baselines.get("Karpenter-like")
        return greedy.price if greedy else float("nan")

    def row(self) -> list[str]:
        plan = self.buying.cheapest()
        return [self.name, f"{self.buying.today.price:.2f}", f"{self.greedy_price():.2f}",
                f"{self.repacking.cheapest().price:.3f}", f"{plan.price:.3f}", f"{self.buying.bound or 0:.3f}",
                f"{self.bought} of {plan.nodes}", f"{plan.moves:,}", seconds(self.repacking.command.seconds),
                seconds(self.buying.command.seconds)]


def run_with(bench: Bench, name: str, snapshot: Path, *options: Word) -> Run:
    return bench.optimize(Cluster(name, snapshot, options), bench.size(None, 2))


def pair(bench: Bench, name: str, snapshot: Path, types: Path, *options: Word) -> Pair:
    repacking, buying = (run_with(bench, name, snapshot, flag, types, *options) for flag in ("--prices", "--catalog"))
    verdict = measure(TOOLS / "check-plan", snapshot, buying.export(buying.cheapest()), "--catalog", types,
                      "--allow", LIFTED)
    return Pair(name, repacking, buying, json.loads(verdict.output)["bought"])


def catalog(bench: Bench) -> str:
    company, peak = (DATA / "kubernetes" / f"{name}.json.gz" for name in ("company", "after-peak"))
    generated = bench.scratch / "catalog-cluster.json"
    measure(PROGRAMS / "generate_cluster", "--nodes", 80, "--pods", 1200, "--seed", 102, "-o", generated)
    lifted, profile = ("--allow", LIFTED), ("--profile", "production")
    on_company = pair(bench, "company, lifted, general", company, GENERAL, *lifted)
    on_peak = pair(bench, "after-peak, lifted, general", peak, GENERAL, *lifted)
    with_all = [pair(bench, "company, lifted, all", company, CATALOG, *lifted),
                pair(bench, "after-peak, lifted, all", peak, CATALOG, *lifted),
                pair(bench, "company, no option, all", company, CATALOG),
                pair(bench, "company, the profile, all", company, CATALOG, *profile),
                pair(bench, "after-peak, the profile, all", peak, CATALOG, *profile),
                pair(bench, "80 generated nodes, lifted, all", generated, CATALOG, *lifted)]
    pairs = [on_company, on_peak, *with_all]
    price = on_company.buying.cheapest().price
    others = [run_with(bench, "company", company, "--catalog", GENERAL, *lifted, "--seed", seed).cheapest().price
              for seed in range(2, bench.size(9, 3))]
    dearer = sum(each.buying.cheapest().price > each.repacking.cheapest().price for each in pairs)
    slowest = max(each.slowdown() for each in with_all)
    greedy = on_peak.greedy_price()
    header = ["Cluster, holds and types", "Today", "Karpenter-like", "Re-packed", "With new nodes", "Bound",
              "New nodes", "Moves", "Time without", "Time with"]
    return paragraphs(table(header, [each.row() for each in pairs]), targets(
        (f"company at {1.05 * COMPANY_BOUND:.3f} or less", f"{price:.3f}", price <= 1.05 * COMPANY_BOUND),
        (f"The same with {len(others)} other seeds", f"{min(others):.3f} to {max(others):.3f}",
         max(others) <= 1.05 * COMPANY_BOUND),
        ("No run is dearer for its catalog", f"{dearer} of {len(pairs)} are", dearer == 0),
        ("With all types, at most twice as long", f"At most {slowest:.2f} times", slowest <= 2),
        (f"Karpenter-like within 5% of the real one's {KARPENTER_PRICE} to {KARPENTER_DEARER_PRICE} on after-peak",
         f"{greedy:.2f}", 0.95 * KARPENTER_PRICE <= greedy <= 1.05 * KARPENTER_DEARER_PRICE)))
