"""Tables, and their places in the manual."""

import re
from collections.abc import Iterable, Sequence

from suite.processes import Failure


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [header, *rows]]
    lines.insert(1, "|" + "---|" * len(header))
    return "\n".join(lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part.strip() for part in parts)


def seconds(value: float) -> str:
    return f"{value:.2f} s"


def megabytes(value: float) -> str:
    return f"{value / 1e6:,.0f} MB"


def yes_or_no(met: bool) -> str:
    return "yes" if met else "**no**"


def targets(*rows: tuple[str, str, bool]) -> str:
    """Each row is a target, what was measured, and whether that meets it."""
    return table(["Target", "Measured", "Met"], [(goal, found, yes_or_no(met)) for goal, found, met in rows])


def replace_marked(page: str, name: str, text: str) -> str:
    """Replaces what stands between a section's two markers."""
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    marked = re.compile(f"{re.escape(begin)}.*?{re.escape(end)}", re.DOTALL)
    result, count = marked.subn(lambda _: paragraphs(begin, text, end), page)
    if count != 1:
        raise Failure(f"the page must have {begin} and then {end}, once")
    return result
