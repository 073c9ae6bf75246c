"""The manual and --help name the same commands and options."""
import functools
import re
import unittest

from manual import Page, pages, stowage

OPTION = r"(?<![\w-])--[a-z][a-z0-9-]*"

# An option that stands alone on these pages is a build tool's or a script's.
ABOUT_OTHER_PROGRAMS = {f"docs/{name}.md" for name in ("benchmarks", "development", "fuzzing", "install")}
OF_CURL_AND_LAUNCHERS = {"--negotiate", "--mca", "--kill-on-bad-exit", "--quiet"}


@functools.cache
def options_by_command():
    names = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", stowage("--help"), re.MULTILINE)
    declared = re.compile(rf"^  (?:-\w, ?)? *({OPTION})", re.MULTILINE)
    return {name: set(declared.findall(stowage(name, "--help"))) for name in names}


def mentions(page):
    """Each option with its command, or with None where it stands alone."""
    commands = "|".join(options_by_command())
    spans = re.findall(r"`([^`]+)`", page.prose())
    # A command goes on after a backslash, and a synopsis on an indented line that starts with a bracket.
    lines = [line for _, block in page.blocks() for line in re.sub(r"\\\n|\n +(?=\[)", " ", block).splitlines()]
    for text in lines + [f"stowage {span}" for span in spans]:
        for name, rest in re.findall(rf"\bstowage +({commands})\b((?:(?! # | \| [a-z]|&&).)*)", text):
            yield from ((name, option) for option in re.findall(OPTION, rest))
    if page.name not in ABOUT_OTHER_PROGRAMS:
        for span in spans:
            if span.startswith("-"):
                yield from ((None, each) for each in re.findall(OPTION, span) if each not in OF_CURL_AND_LAUNCHERS)


def unknown_options(page):
    known = options_by_command()
    of_any = set().union(*known.values(), re.findall(OPTION, stowage("--help")))
    return [(name, option) for name, option in mentions(page) if option not in known.get(name, of_any)]


class Options(unittest.TestCase):
    def test_every_option_in_the_manual_is_in_the_help(self):
        for page in pages():
            with self.subTest(page.name):
                self.assertEqual(unknown_options(page), [])

    def test_an_unknown_or_misplaced_option_is_found(self):
        page = Page("docs/new.md", "```\nstowage plans RUN [--json]\n     [--seed N]\n```\n"
                                   "`choose --yes`, `--no-such`, `--resume` and `kubectl get --raw`")
        self.assertEqual(unknown_options(page), [("plans", "--seed"), ("choose", "--yes"), (None, "--no-such")])

    def test_every_option_in_the_help_is_in_the_manual(self):
        mentioned = {option for page in pages() for _, option in mentions(page)}
        self.assertEqual(set().union(*options_by_command().values()) - mentioned - {"--help"}, set())

    def test_the_synopsis_has_every_command(self):
        synopsis = Page.read("docs/commands.md").blocks()[0][1]
        self.assertEqual(set(re.findall(r"^stowage ([a-z-]+)", synopsis, re.MULTILINE)), set(options_by_command()))
