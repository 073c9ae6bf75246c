"""Relative links lead to files, and their anchors to headings."""
import collections
import os
import re
import unittest

from manual import ROOT, Page, pages


def anchors(page):
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    seen = collections.Counter()
    for heading in re.findall(r"^#+ +(.*?) *$", page.prose(), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading)
        slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def links(page):
    """The path from the root, and the anchor, of each relative link."""
    for target in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", page.prose())):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = target.partition("#")
            yield os.path.normpath(os.path.join(os.path.dirname(page.name), path)) if path else page.name, anchor


def broken_links(page):
    return [(path, anchor) for path, anchor in links(page)
            if path.startswith("..") or not (ROOT / path).exists() or anchor and anchor not in anchors(Page.read(path))]


class Links(unittest.TestCase):
    def test_every_link_resolves(self):
        for page in pages():
            with self.subTest(page.name):
                self.assertEqual(broken_links(page), [])

    def test_a_missing_file_or_heading_is_found(self):
        page = Page("docs/new.md", "[a](rules.md#holds) [b](rules.md#no-such) ![c](../no-such.png) `[d](code)`")
        self.assertEqual(broken_links(page), [("docs/rules.md", "no-such"), ("no-such.png", "")])

    def test_every_page_of_the_manual_can_be_reached_from_the_readme(self):
        reached, due = set(), ["README.md"]
        while due:
            name = due.pop()
            if name.endswith(".md") and name not in reached:
                reached.add(name)
                due += [path for path, _ in links(Page.read(name))]
        self.assertEqual({page.name for page in pages() if page.name.startswith("docs/")} - reached, set())
