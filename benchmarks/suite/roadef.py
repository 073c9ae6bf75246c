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


def roadef(bench: Bench) -> str:
    with open(DATA / "roadef" / "reference.csv", newline="") as file:
        references = list(csv.DictReader(file))[:bench.size(None, AT_ONCE)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = list(pool.map(lambda each: solve(bench, each["instance"]), references))
    rows, gaps = [], []
    for reference, (cost, took) in zip(references, results):
        initial, winner, bound = (int(reference[column]) for column in ("initial", "winner_300s", "lower_bound"))
        # A solution that is refused improves nothing.
        gaps.append(((initial if cost is None else cost) - winner) / initial)
        rows.append([reference["instance"], f"{initial:,}", "**invalid**" if cost is None else f"{cost:,}",
                     f"{winner:,}", f"{bound:,}", f"{gaps[-1]:+.3%}", seconds(took)])
    valid = sum(cost is not None for cost, _ in results)
    mean = statistics.mean(gaps)
    return paragraphs(
        table(["Instance", "Initial", "Stowage", "Winner, 300 s", "Lower bound", "Gap", "Whole command"], rows),
        targets(("All valid", f"{valid} of {len(results)}", valid == len(results)),
                ("A mean gap of at most 0.5%", f"{mean:.3%}", mean <= 0.005)))
