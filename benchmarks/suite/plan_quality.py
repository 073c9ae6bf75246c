"""Plans for shop, openb and Tianchi, beside each run's own bound and greedy baselines."""

from suite.bench import OPENB, SHOP, TIANCHI, Bench, Plan, Run
from suite.markdown import megabytes, paragraphs, seconds, table, targets


def comparison(run: Run, ours: dict[str, Plan | None]) -> str:
    def row(name: str, plan: Plan) -> list[str]:
        above = f"{plan.price / run.bound - 1:.2%}" if run.bound else ""
        return [name, f"{plan.price:,.1f}", above, f"{plan.nodes:,}", f"{plan.moves:,}", f"{plan.left_pending:,}"]

    rows = [row("Do nothing", run.today)]
    rows += [row(f"Greedy: {name}", plan) for name, plan in run.baselines.items()]
    rows += [row(f"Stowage: {name}", plan) for name, plan in ours.items() if plan]
    rows.append(["Lower bound", f"{run.bound:,.1f}" if run.bound else "none", "", "", "", ""])
    return paragraphs(
        table(["Plan", "Price", "Above the bound", "Nodes", "Moves", "Left Pending"], rows),
        f"The command took {seconds(run.command.seconds)} and {megabytes(run.command.peak_bytes)}, "
        f"for {run.evaluations} evaluations and a front of {len(run.front)} plans.")


def highlights(run: Run) -> dict[str, Plan | None]:
    plans: dict[str, Plan | None] = {"cheapest": run.cheapest()}
    if run.baselines:
        greedy = min(plan.price for plan in run.baselines.values())
        plans["fewest moves at the best greedy price"] = run.gentlest_within(greedy)
    return plans


def checked_comparison(run: Run, ours: dict[str, Plan | None]) -> str:
    for plan in set(filter(None, ours.values())):
        run.check(plan)
    return comparison(run, ours)


def shop(bench: Bench) -> str:
    run = bench.optimize(SHOP, bench.size(10, 1))
    price = run.check(run.cheapest())["price_after"]
    return paragraphs(checked_comparison(run, highlights(run)),
                      targets(("A price of 666.4 or less", f"{price:,.1f}", price <= 666.4)))


def openb(bench: Bench) -> str:
    run = bench.optimize(OPENB, bench.size(60, 2))
    cheapest = run.check(run.cheapest())
    gentle = run.gentlest_within(223_788)
    brief = bench.optimize(OPENB, bench.size(10, 2)).gentlest_within(251_504)
    return paragraphs(
        checked_comparison(run, highlights(run) | {"fewest moves at 223,788": gentle}),
        targets(("A price of 216,080 or less", f"{cheapest['price_after']:,.1f}", cheapest["price_after"] <= 216_080),
                ("All 13 Pending pods placed", str(cheapest["pending_placed"]), cheapest["pending_left"] == 0),
                ("223,788 in at most 1,750 moves", f"{gentle.moves:,}" if gentle else "not reached",
                 gentle is not None and gentle.moves <= 1750),
                ("251,504 in at most 1,220 moves, in 10 s",
                 f"{brief.moves:,}, with a bound of {brief.least_moves or 0:,}" if brief else "not reached",
                 brief is not None and brief.moves <= 1220)))


def tianchi(bench: Bench) -> str:
    run = bench.optimize(TIANCHI, bench.size(300, 8))
    best = min(run.front, key=lambda plan: plan.price + plan.occupancy)
    verdict = run.check(best)
    return paragraphs(
        comparison(run, {"least `resource` + `occupancy`": best}),
        targets(("A score of 6,090 or less", f"{verdict['score']:,.2f}", verdict["score"] <= 6090),
                ("Nothing unplaced", f"{verdict['unplaced']:,} unplaced", verdict["unplaced"] == 0),
                ("Under 2 GB", megabytes(run.command.peak_bytes), run.command.peak_bytes < 2e9)))
