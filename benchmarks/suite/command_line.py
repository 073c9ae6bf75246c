"""The list of sections, and the command that builds, runs and publishes them."""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from suite import (
    awkward,
    catalog,
    operate,
    placement,
    plan_quality,
    production,
    replanning,
    report,
    roadef,
    scale,
    service,
    speed,
    studies,
    time_limit,
)
from suite.bench import DATA, ROOT, Bench, hardware
from suite.markdown import paragraphs, replace_marked
from suite.processes import Failure

PAGE = ROOT / "docs" / "benchmarks.md"


@dataclass(frozen=True)
class Section:
    measure: Callable[[Bench], str]
    targets: tuple[str, ...] = ("stowage",)
    needs_shared: bool = True


SECTIONS = {
    "shop": Section(plan_quality.shop),
    "openb": Section(plan_quality.openb),
    "tianchi": Section(plan_quality.tianchi),
    "company": Section(production.company),
    "after-peak": Section(production.after_peak),
    "steady": Section(production.steady, ("steady",)),
    "catalog": Section(catalog.catalog, ("stowage", "generate_cluster")),
    "week": Section(operate.week, ("week",)),
    "rounds": Section(operate.rounds, ("stowage", "generate_cluster"), needs_shared=False),
    "speed": Section(speed.speed, ("stowage", "generate_cluster", "compare_fronts")),
    "gaps": Section(speed.gaps, ("stowage", "generate_cluster")),
    "replanning": Section(replanning.replanning),
    "scale": Section(scale.scale, ("stowage", "generate_cluster"), needs_shared=False),
    "report": Section(report.report, ("stowage", "generate_cluster"), needs_shared=False),
    "time-limit": Section(time_limit.time_limit),
    "awkward": Section(awkward.awkward),
    "long-usage": Section(awkward.long_usage, needs_shared=False),
    "test-problems": Section(studies.test_problems, ("test_problems",), needs_shared=False),
    "surrogate": Section(studies.surrogate, ("surrogate_study",)),
    "roadef": Section(roadef.roadef, ("roadef",)),
    "placement": Section(placement.placement, ("stowage", "generate_cluster", "placement"), needs_shared=False),
    "dispatch": Section(studies.dispatch, ("dispatch",), needs_shared=False),
    "service": Section(service.service, needs_shared=False),
    "forecasts": Section(studies.forecasts, ("forecasts",)),
    "rightsize": Section(studies.request_sizes, ("request_sizes",)),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Builds and runs the benchmarks, and prints their tables.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(SECTIONS)}. The default is all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="replace those sections' tables in docs/benchmarks.md")
    mode.add_argument("--quick", action="store_true", help="shrink everything, to see only that it runs")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in SECTIONS:
            parser.error(f"{name!r} is none of {', '.join(SECTIONS)}")
    return arguments


def run_section(name: str, bench: Bench, write: bool) -> bool:
    """Whether it could be measured. One that fails leaves its tables as they were, and the others go on."""
    print(f"## {name}\n", flush=True)
    start = time.monotonic()
    try:
        text = SECTIONS[name].measure(bench)
        note = "A quick run, whose figures mean nothing." if bench.quick else f"Measured on {hardware()}."
        text = paragraphs(text, note)
        print(text, end="\n\n", flush=True)
        if write:
            PAGE.write_text(replace_marked(PAGE.read_text(), name, text))
    except Failure as failure:
        print(f"Failed: {failure}\n", flush=True)
        return False
    print(f"{name} took {time.monotonic() - start:.0f} s.", file=sys.stderr)
    return True


def main() -> int:
    arguments = parse_arguments()
    names = []
    for name in dict.fromkeys(arguments.names or SECTIONS):
        if SECTIONS[name].needs_shared and not DATA.is_dir():
            print(f"## {name}\n\nSkipped: it needs the data sets and checkers in ../shared.\n", flush=True)
        else:
            names.append(name)
    targets = sorted({target for name in names for target in SECTIONS[name].targets})
    if targets and subprocess.run([ROOT / "scripts" / "build", *targets], stdout=sys.stderr).returncode != 0:
        return 1
    # Being terminated must remove the scratch files too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="stowage-benchmarks-") as scratch:
            bench = Bench(Path(scratch), arguments.quick)
            measured = [run_section(name, bench, arguments.write) for name in names]
    except KeyboardInterrupt:
        return 130
    return 0 if all(measured) else 1
