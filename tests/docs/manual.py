"""The project's Markdown pages, and the command that they describe."""
import dataclasses
import os
import pathlib
import re
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclasses.dataclass(frozen=True)
class Page:
    name: str  # Its path from the root.
    text: str

    @classmethod
    def read(cls, name):
        return cls(str(name), (ROOT / name).read_text(encoding="utf-8"))

    def blocks(self):
        """The language and the text of each fenced block."""
        return FENCE.findall(self.text)

    def prose(self):
        return FENCE.sub("", self.text)


def pages():
    """Those at the root, and those in its folders but for what is built or fetched."""
    paths = list(ROOT.glob("*.md"))
    for folder in ROOT.iterdir():
        if folder.is_dir() and not folder.name.startswith((".", "build", "node_modules")):
            paths += folder.rglob("*.md")
    return [Page.read(path.relative_to(ROOT)) for path in sorted(paths)]


def command():
    return pathlib.Path(os.environ.get("STOWAGE_COMMAND", ROOT / "build" / "stowage")).absolute()


def attempt(*arguments, given=""):
    """Runs stowage in the root, with `given` on its standard input."""
    return subprocess.run([command(), *arguments], cwd=ROOT, input=given, capture_output=True, encoding="utf-8",
                          timeout=120)


def stowage(*arguments, given=""):
    """The standard output of a command that must succeed."""
    done = attempt(*arguments, given=given)
    if done.returncode != 0:
        raise AssertionError(f"stowage {arguments} ended with {done.returncode}: {done.stdout}{done.stderr}")
    return done.stdout


def lines_of(text):
    """Without blank lines, and with each run of spaces as one."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def assert_excerpt(excerpt, output):
    """Each line of the excerpt is a line of the output, in that order. "..." stands for any text."""
    rest = iter(lines_of(output))
    for line in lines_of(excerpt):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if line != "..." and not any(re.fullmatch(pattern, each) for each in rest):
            raise AssertionError(f"The page shows\n{line}\nbut the command printed\n{output}")
