"""Time and memory on a generated cluster, and on one a tenth of its size."""

from dataclasses import dataclass

from suite.bench import PROGRAMS, STOWAGE, Bench, Cluster, Run
from suite.markdown import megabytes, paragraphs, seconds, table, targets
from suite.plan_quality import comparison, highlights
from suite.processes import Finished, measure

PODS_A_NODE = 30

# Growth that counts as about linear, for ten times the size.
MOST_GROWTH = 15


@dataclass(frozen=True)
class Size:
    title: str
    timed: Run
    read: Finished
    default: Finished
    choose: Finished
    verify: Finished
    beside_release: str

    def commands(self, limit: int) -> dict[str, Finished]:
        return {"`inspect`": self.read, f"`optimize --time-limit {limit}`": self.timed.command,
                "`optimize`": self.default, "`choose`": self.choose, "`verify`": self.verify}


def beside_release(bench: Bench, cluster: Cluster) -> str:
    """Both programs get twice the time that the release's `inspect` takes."""
    programs = {"Release 0.1": bench.release(), "Now": STOWAGE}
    old, new = (min((measure(program, "inspect", cluster.snapshot, "--json") for _ in range(2)),
                    key=lambda read: read.seconds) for program in programs.values())
    limit = max(round(2 * old.seconds, 1), 1)
    runs = [bench.optimize(cluster, limit, program) for program in programs.values()]
    gaps = [run.cheapest().price / (runs[-1].bound or 1) - 1 for run in runs]
    return paragraphs(
        table(["Program", "`inspect`", f"`optimize --time-limit {limit}`", "Above the bound"],
              [[name, seconds(read.seconds), seconds(run.command.seconds), f"{gap:.1%}"]
               for name, read, run, gap in zip(programs, (old, new), runs, gaps)]),
        targets(("Within 5% of the bound in that time", f"{gaps[-1]:.1%}", gaps[-1] <= 0.05),
                ("Reading twice as fast", f"{old.seconds / new.seconds:.1f} times", old.seconds >= 2 * new.seconds)))


def measure_size(bench: Bench, nodes: int, limit: int, compared: bool) -> Size:
    options = ["--evaluations", "2"] if bench.quick else []
    cluster = Cluster(f"generated-{nodes}", bench.scratch / "generated.json", tuple(options))
    pods = PODS_A_NODE * nodes
    measure(PROGRAMS / "generate_cluster", "--nodes", nodes, "--pods", pods, "--seed", 1, "-o", cluster.snapshot)
    title = f"{nodes:,} nodes, {pods:,} pods, {megabytes(cluster.snapshot.stat().st_size)}"
    read = measure(STOWAGE, "inspect", cluster.snapshot, "--json")
    timed = bench.optimize(cluster, limit)
    default = bench.optimize(cluster, None)
    plan = bench.scratch / f"{cluster.name}-plan.json"
    choose = measure(STOWAGE, "choose", timed.folder, "--strategy", "cheapest", "-o", plan)
    verify = measure(STOWAGE, "verify", cluster.snapshot, "--plan", plan)
    comparison_text = beside_release(bench, cluster) if compared else ""
    cluster.snapshot.unlink()
    return Size(title, timed, read, default.command, choose, verify, comparison_text)


def scale(bench: Bench) -> str:
    nodes, limit = bench.size((5000, 60), (30, 1))
    tenth, full = measure_size(bench, nodes // 10, limit, False), measure_size(bench, nodes, limit, True)
    rows = []
    for (name, small), large in zip(tenth.commands(limit).items(), full.commands(limit).values()):
        rows.append([name, *(f"{seconds(each.seconds)}, {megabytes(each.peak_bytes)}" for each in (small, large)),
                     f"{large.seconds / small.seconds:.1f}", f"{large.peak_bytes / small.peak_bytes:.1f}"])
    timed = full.timed.command
    slower = full.default.seconds / tenth.default.seconds
    larger = full.default.peak_bytes / tenth.default.peak_bytes
    return paragraphs(
        table(["Command", tenth.title, full.title, "Growth in time", "Growth in memory"], rows),
        "The run with a time limit, at full size:",
        comparison(full.timed, highlights(full.timed)),
        targets(("Read in under 10 s", seconds(full.read.seconds), full.read.seconds < 10),
                ("A verified front in 60 s", seconds(timed.seconds), timed.seconds <= 60),
                ("Under 2 GB", megabytes(timed.peak_bytes), timed.peak_bytes < 2e9),
                (f"`optimize` grows at most {MOST_GROWTH} times", f"{slower:.1f} in time, {larger:.1f} in memory",
                 max(slower, larger) <= MOST_GROWTH),
                ("`choose` in under 1 s", seconds(full.choose.seconds), full.choose.seconds < 1)),
        "Beside release 0.1, at full size:",
        full.beside_release)
