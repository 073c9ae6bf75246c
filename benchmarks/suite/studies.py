"""The sections whose programs print their own tables."""

from suite.bench import BITBRAINS, OPENB, PROGRAMS, TIANCHI, Bench
from suite.markdown import paragraphs
from suite.processes import measure


def test_problems(bench: Bench) -> str:
    return measure(PROGRAMS / "test_problems", *(["ZDT2"] if bench.quick else [])).output


def dispatch(bench: Bench) -> str:
    return measure(PROGRAMS / "dispatch", *(["--clusters", "3", "--jobs", "20"] if bench.quick else [])).output


def forecasts(bench: Bench) -> str:
    return measure(PROGRAMS / "forecasts", BITBRAINS.snapshot, *([1] if bench.quick else [])).output


def request_sizes(_: Bench) -> str:
    return measure(PROGRAMS / "request_sizes", BITBRAINS.snapshot).output


def surrogate(bench: Bench) -> str:
    parts = []
    for cluster, evaluations, effort, seeds in bench.size(
            [(OPENB, 96, 0.2, 3), (TIANCHI, 32, 0.1, 1), (BITBRAINS, 96, 1.0, 5)],
            [(OPENB, 16, 0.002, 1), (BITBRAINS, 16, 0.002, 1)]):
        study = measure(PROGRAMS / "surrogate_study", cluster.snapshot, *cluster.options,
                        "--evaluations", evaluations, "--effort", effort, "--seeds", seeds)
        parts.append(f"**{cluster.name}.** {study.output}")
    return paragraphs(*parts)
