"""The planner's search on the ROADEF/EURO 2012 instances, against the winning team's costs."""

import csv
import statistics
from concurrent.futures import ThreadPoolExecutor

from suite.bench import DATA, PROGRAMS, TOOLS, Bench
from suite.markdown import paragraphs, seconds, table, targets
from suite.processes import measure

# The program has one thread.
AT_ONCE = 2


def solve(bench: Bench, instance: str) -> tuple[int | None, float]:
    """The checker's cost, or None if it refuses the solution, and the seconds taken."""
    model, initial = (DATA / "roadef" / f"{part}_{instance}.txt" for part in ("model", "assignment"))
    solution = bench.scratch / f"roadef-{instance}.txt"
    search = measure(PROGRAMS / "roadef", "-t", bench.size(60, 1), "-p", model, "-i", initial, "-o", solution, "-s", 1)
    verdict = measure(TOOLS / "check-roadef", model, initial, solution, statuses=(0, 1))
    return int(verdict.output) if verdict.status == 0 else None, search.seconds


def spread(gaps: dict[str, float], excesses: dict[str, float]) -> str:
    """The mean alone lets one large win hide many small losses, and the initial cost makes every gap look small."""
    best = min(gaps, key=lambda name: gaps[name])
    others = [gap for name, gap in gaps.items() if name != best]

    def worst(shares: dict[str, float]) -> str:
        name = max(shares, key=lambda each: shares[each])
        return f"{shares[name]:.3%}, on {name}"

    return table(["Summary", "Measured"], [
        ["Instances on which the winner's cost is lower", f"{sum(gap > 0 for gap in gaps.values())} of {len(gaps)}"],
        ["Mean gap", f"{statistics.mean(gaps.values()):.3%}"],
        [f"Mean gap without Stowage's best instance, {best}", f"{statistics.mean(others):.3%}"],
        ["Median gap", f"{statistics.median(gaps.values()):.3%}"],
        ["Worst gap", worst(gaps)],
        ["Most above the winner, as a share of the winner's cost", worst(excesses)]])


def roadef(bench: Bench) -> str:
    with open(DATA / "roadef" / "reference.csv", newline="") as file:
        references = list(csv.DictReader(file))[:bench.size(None, AT_ONCE)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = list(pool.map(lambda each: solve(bench, each["instance"]), references))
    rows, gaps, excesses = [], {}, {}
    for reference, (cost, took) in zip(references, results):
        initial, winner, bound = (int(reference[column]) for column in ("initial", "winner_300s", "lower_bound"))
        # A solution that is refused improves nothing.
        excess = (initial if cost is None else cost) - winner
        name = reference["instance"]
        gaps[name], excesses[name] = excess / initial, excess / winner
        rows.append([name, f"{initial:,}", "**invalid**" if cost is None else f"{cost:,}",
                     f"{winner:,}", f"{bound:,}", f"{gaps[name]:+.3%}", seconds(took)])
    valid = sum(cost is not None for cost, _ in results)
    mean = statistics.mean(gaps.values())
    return paragraphs(
        table(["Instance", "Initial", "Stowage", "Winner, 300 s", "Lower bound", "Gap", "Whole command"], rows),
        spread(gaps, excesses),
        targets(("All valid", f"{valid} of {len(results)}", valid == len(results)),
                ("A mean gap of at most 0.5%", f"{mean:.3%}", mean <= 0.005)))
