"""Default runs beside those of release 0.1: their time, hypervolume and cheapest plan, and the gap to the bound."""

from suite.bench import DATA, OPENB, PROGRAMS, Bench, Cluster, Run
from suite.markdown import paragraphs, seconds, table, yes_or_no
from suite.processes import measure
from suite.production import CATALOG

# Never looked at while the search's constants were chosen: nodes, pods and the generator's seed.
HELD_OUT = [(25, 500, 101), (80, 1_200, 102), (200, 4_000, 103)]


def shared(name: str) -> Cluster:
    return Cluster(name, DATA / "kubernetes" / f"{name}.json.gz")


def default_clusters() -> list[Cluster]:
    return [OPENB, shared("after-peak"), shared("company"), shared("shop")]


def lifted_clusters() -> list[Cluster]:
    options = ("--prices", CATALOG, "--allow", "start-first,empty-dir,sole-replica,job")
    return [Cluster(f"{name}, holds lifted", shared(name).snapshot, options) for name in ("company", "after-peak")]


def held_out_clusters(bench: Bench) -> list[Cluster]:
    clusters = []
    for nodes, pods, seed in bench.size(HELD_OUT, HELD_OUT[:1]):
        file = bench.scratch / f"held-out-{seed}.json"
        measure(PROGRAMS / "generate_cluster", "--nodes", nodes, "--pods", pods, "--seed", seed, "-o", file)
        clusters.append(Cluster(f"{nodes} nodes, {pods:,} pods", file))
    return clusters


def beside_release(bench: Bench, clusters: list[Cluster]) -> str:
    rows = []
    for cluster in clusters:
        old, new = bench.optimize(cluster, None, bench.release()), bench.optimize(cluster, None)
        faster = old.command.seconds / new.command.seconds
        fixed, tight = map(float, measure(PROGRAMS / "compare_fronts", new.folder, old.folder).output.split())
        dearer = new.cheapest().price / old.cheapest().price - 1
        rows.append([cluster.name, seconds(old.command.seconds), seconds(new.command.seconds), f"{faster:.1f}",
                     f"{fixed:.1%}", f"{tight:.1%}", f"{dearer:+.2%}",
                     yes_or_no(faster >= 5 and fixed >= 0.99 and dearer <= 0.001)])
    return table(["Cluster", "Release 0.1", "Now", "Times as fast", "Hypervolume", "In a tight box", "Cheapest plan",
                  "Target met"], rows)


def speed(bench: Bench) -> str:
    return paragraphs(beside_release(bench, bench.size(default_clusters(), default_clusters()[2:3])),
                      "Generated clusters that had no part in choosing the search's constants:",
                      beside_release(bench, held_out_clusters(bench)))


def gaps(bench: Bench) -> str:
    def row(run: Run) -> list[str]:
        plan = run.cheapest()
        gap = plan.price / run.bound - 1 if run.bound else None
        return [run.cluster.name, f"{plan.price:,.3f}", f"{run.bound or 0:,.3f}", "" if gap is None else f"{gap:.2%}",
                yes_or_no(gap is not None and gap <= 0.02), f"{plan.moves:,}", f"{plan.least_moves or 0:,}"]

    header = ["Cluster", "Cheapest plan", "Bound", "Gap", "At most 2%", "Its moves", "Bound on moves"]
    tuned, held_out = ([row(bench.optimize(cluster, bench.size(None, 1))) for cluster in clusters]
                       for clusters in (lifted_clusters(), held_out_clusters(bench)))
    return paragraphs(table(header, tuned), "The held-out clusters:", table(header, held_out))
