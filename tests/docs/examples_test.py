"""The bundled examples do what the README and the manual say of them."""
import json
import pathlib
import re
import shlex
import tempfile
import unittest

from manual import ROOT, Page, assert_excerpt, attempt, stowage


def commands_in(text):
    """The arguments of each line that runs the built command."""
    return [shlex.split(line) for line in re.findall(r"^build/stowage (.*)$", text, re.MULTILINE)]


class Examples(unittest.TestCase):
    def test_the_demo_prints_the_readmes_menu(self):
        (arguments,) = commands_in((ROOT / "scripts" / "demo").read_text())
        (menu,) = [text for _, text in Page.read("README.md").blocks() if "do nothing" in text]
        with tempfile.TemporaryDirectory() as run:
            arguments[arguments.index("-o") + 1] = run
            assert_excerpt(menu, stowage(*arguments))

    def test_without_the_profile_it_prints_the_readmes_advice(self):
        (advice,) = [text for _, text in Page.read("README.md").blocks() if "Holds block" in text]
        with tempfile.TemporaryDirectory() as run:
            assert_excerpt(advice, stowage("optimize", "examples/ordinary.yaml", "-o", run))

    def test_the_drain_prints_what_its_page_shows(self):
        page = Page.read("docs/drain.md")
        (arguments,) = commands_in(page.text)
        (shown,) = [text for language, text in page.blocks() if language == "text"]
        done = attempt(*arguments)
        self.assertEqual(done.returncode, 1, done.stderr)
        assert_excerpt(shown, done.stdout)

    def test_the_catalog_lets_the_cheapest_plan_add_nodes(self):
        (arguments,) = commands_in(Page.read("docs/catalogs.md").text)
        with tempfile.TemporaryDirectory() as run:
            arguments[arguments.index("-o") + 1] = run
            stowage(*arguments, "--evaluations", "8")
            stowage("choose", run, "--strategy", "cheapest", "-o", f"{run}/plan.json")
            self.assertTrue(json.loads(pathlib.Path(run, "plan.json").read_text())["provision"])

    def test_paid_nodes_cost_nothing_and_leave_the_unit_of_prices_alone(self):
        for catalog, price in (([], 7 * 6), (["--catalog", "examples/catalog.csv"], 7 * 0.2)):
            done = attempt("inspect", "examples/ordinary.yaml", "--json", "--config", "-", *catalog,
                           given="provision: {paid: [{nodes: 2}]}")
            found = json.loads(done.stdout)
            self.assertAlmostEqual(found["objectives"]["resource"], price)
            self.assertEqual(found["relative_prices"], not catalog)

    def test_an_excerpt_must_be_printed_whole_and_in_order(self):
        assert_excerpt("a   1\n...\nc ...", "a 1\nb 2\nc 3")
        for excerpt in ("a 2", "a", "b 2\na 1"):
            with self.subTest(excerpt), self.assertRaises(AssertionError):
                assert_excerpt(excerpt, "a 1\nb 2\nc 3")

    def test_arm_jobs_stay_on_arm_and_others_borrow_it(self):
        place, queues = commands_in(Page.read("docs/queues.md").text)
        jobs = {job["job"]: (job["partition"], job["borrowed"], job["placed"])
                for job in json.loads(stowage(*place, "--json"))["jobs"]}
        self.assertEqual(jobs, {"transcode": ("arm64", False, 3), "api": (None, False, 4),
                                "reindex": ("arm64", True, 4), "train": (None, False, 0)})
        self.assertEqual({each["partition"] for each in json.loads(stowage(*queues, "--json"))}, {None, "arm64"})
