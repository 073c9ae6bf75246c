"""Where things are, and what the sections of one run share."""

import json
import math
import os
import platform
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from suite.processes import Failure, Finished, Word, measure

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
TOOLS = SHARED / "tools"
PROGRAMS = ROOT / "build" / "benchmarks"
STOWAGE = ROOT / "build" / "stowage"

RELEASE = "b998b38"

T = TypeVar("T")


@dataclass(frozen=True)
class Cluster:
    name: str
    snapshot: Path
    options: tuple[Word, ...] = ()


SHOP = Cluster("shop", DATA / "kubernetes" / "shop.json.gz", ("--allow", "cross-architecture"))
OPENB = Cluster("openb", DATA / "kubernetes" / "openb.json.gz")
TIANCHI = Cluster("Tianchi", DATA / "tianchi",
                  ("--config", ROOT / "benchmarks" / "tianchi.yaml", "--allow", "sole-replica"))
BITBRAINS = Cluster("Bitbrains", DATA / "bitbrains",
                    ("--config", ROOT / "benchmarks" / "bitbrains.yaml", "--allow", "sole-replica"))


@dataclass(frozen=True)
class Plan:
    """One line of a run's menu."""

    id: int
    nodes: int
    moves: int
    left_pending: int
    price: float
    occupancy: float
    least_moves: int | None

    @staticmethod
    def read(line: dict[str, Any]) -> "Plan":
        return Plan(line["id"], line["nodes"], line["moves"], line["left_pending"],
                    line["objectives"]["resource"], line["objectives"]["occupancy"], line.get("least_moves"))


class Run:
    """A finished `stowage optimize`."""

    def __init__(self, cluster: Cluster, folder: Path, command: Finished) -> None:
        self.cluster = cluster
        self.folder = folder
        self.command = command
        summary = json.loads((folder / "run.json").read_text())
        self.today, *self.front = map(Plan.read, summary["plans"])
        if not self.front:
            raise Failure(f"the run on {cluster.name} has no plan")
        self.evaluations: int = summary["evaluations"]
        self.bound: float | None = summary.get("price_bound")
        self.baselines = {each["name"]: Plan.read(each["result"]) for each in summary["baselines"]}

    def cheapest(self) -> Plan:
        return min(self.front, key=lambda plan: (plan.price, plan.moves))

    def gentlest_within(self, price: float) -> Plan | None:
        within = [plan for plan in self.front if plan.price <= price or math.isclose(plan.price, price)]
        return min(within, key=lambda plan: (plan.moves, plan.price)) if within else None

    def export(self, plan: Plan) -> Path:
        file = self.folder.with_name(f"{self.folder.name}-plan-{plan.id}.json")
        if not file.exists():
            measure(STOWAGE, "choose", self.folder, "--id", plan.id, "-o", file)
        return file

    def check(self, plan: Plan) -> dict[str, Any]:
        """An outside checker's figures for a plan. One that it refuses is a Failure."""
        tianchi = self.cluster == TIANCHI
        checker = [TOOLS / "check-tianchi"] if tianchi else [TOOLS / "check-plan", self.cluster.snapshot]
        verdict: dict[str, Any] = json.loads(measure(*checker, self.export(plan)).output)
        return verdict


@dataclass
class Bench:
    scratch: Path
    quick: bool
    runs: dict[tuple[Cluster, float | None, Path], Run] = field(default_factory=dict)

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def release(self) -> Path:
        """Release 0.1's command, built from the repository's history once. A quick run makes do with today's."""
        if self.quick:
            return STOWAGE
        source = ROOT / "build" / f"release-{RELEASE}"
        if not (source / "build" / "stowage").exists():
            source.mkdir(exist_ok=True)
            measure("git", "-C", ROOT, "archive", "-o", self.scratch / "release.tar", RELEASE)
            measure("tar", "-xf", self.scratch / "release.tar", "-C", source)
            measure("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", "-DSTOWAGE_TESTS=OFF")
            measure("cmake", "--build", source / "build", "--target", "stowage")
        return source / "build" / "stowage"

    def optimize(self, cluster: Cluster, limit: float | None, program: Path = STOWAGE) -> Run:
        """Sections that ask for the same run share it."""
        if (cluster, limit, program) not in self.runs:
            folder = self.scratch / f"run-{len(self.runs)}"
            timed: list[Word] = [] if limit is None else ["--time-limit", limit]
            command = measure(program, "optimize", cluster.snapshot, *cluster.options, *timed, "-o", folder)
            self.runs[cluster, limit, program] = Run(cluster, folder, command)
        return self.runs[cluster, limit, program]


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    processor = model[1] if model else platform.machine()
    return f"{len(os.sched_getaffinity(0))} cores of {processor}, with {memory / 2**30:.0f} GiB of memory"
