"""What release 0.2 stored opens whole. Users keep such files, so these are never changed or made anew.

The snapshots are of the practice cluster, and the usage and the history of failures are invented.
tests/service/store_test.cpp opens the database.
"""
import json
import os
import pathlib
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent
COMMAND = pathlib.Path(os.environ["STOWAGE_COMMAND"])
CATALOG = ("--catalog", "catalog.csv")

needs_archives = unittest.skipUnless(sys.byteorder == "little" and struct.calcsize("l") == 8, "archives are native")


def stored(name: str) -> Any:
    return json.loads((HERE / name).read_text())


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = shutil.copytree(HERE, pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()), "files"))

    def stowage(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([COMMAND, *words], cwd=self.folder, capture_output=True, text=True, timeout=500)
        self.assertEqual(done.returncode, status, f"{words}: {done.stdout}{done.stderr}")
        return done

    def printed(self, *words: str) -> Any:
        return json.loads(self.stowage(*words).stdout)

    def assert_nothing_lost(self, then: Any, now: Any, path: str = "") -> None:
        """`now` may have more keys."""
        if isinstance(then, dict):
            for key, value in then.items():
                self.assertIn(key, now, path)
                self.assert_nothing_lost(value, now[key], f"{path}.{key}")
        elif isinstance(then, list):
            self.assertEqual(len(then), len(now), path)
            for index, pair in enumerate(zip(then, now)):
                self.assert_nothing_lost(*pair, f"{path}[{index}]")
        else:
            self.assertEqual(then, now, path)

    def test_plans_of_both_formats_verify(self) -> None:
        for name, prices, outline in (("plan-1.json", ("--prices", "catalog.csv"), "6 moves in 3 waves, keeping 3"),
                                      ("plan-2.json", CATALOG, "9 moves in 4 waves, adding 4 nodes")):
            done = self.stowage("verify", "cluster.json.gz", "--plan", name, *prices)
            self.assertIn(f"Valid: {outline}", done.stdout)
            self.assertNotIn("another snapshot", done.stderr)
        self.assertIn("Every move starts the new pod first", done.stdout)
        self.assertIn("spot", done.stdout)

    def test_a_what_if_holds_only_with_its_sizes(self) -> None:
        verify = ("verify", "measured.json.gz", "--plan", "what-if.json", *CATALOG)
        self.assertIn("not live for 5 workloads", self.stowage(*verify, status=1).stdout)
        self.assertIn("Valid: 9 moves", self.stowage(*verify, "--what-if").stdout)

    def test_a_snapshot_has_its_containers_usage_and_kills(self) -> None:
        rows = self.printed("rightsize", "measured.json.gz", "--json")
        self.assertEqual([row["container"] for row in rows], ["main"] * 5)
        self.assertEqual([row["workload"] for row in rows if row["throttled"]], ["shop/StatefulSet/db"])
        said = self.stowage("rightsize", "measured.json.gz").stdout
        self.assertRegex(said, r"shop/Deployment/api +4 .* 130m .* 129Mi")
        self.assertRegex(said, r"shop/Deployment/mailer .* OOM-killed")

    def test_the_config_and_the_health_model_give_the_same_settings(self) -> None:
        self.stowage("optimize", "cluster.json.gz", *CATALOG, "--config", "config.yaml",
                     "--health-model", "health.json", "-o", "again")
        self.assert_nothing_lost(stored("plan-2.json")["settings"],
                                 self.printed("choose", "again", "-o", "-")["settings"])

    @needs_archives
    def test_a_run_gives_the_same_plans_and_figures(self) -> None:
        self.assert_nothing_lost(stored("what-if.json"), self.printed("choose", "run", "--id", "1", "-o", "-"))
        self.assertEqual([plan["objectives"] for plan in self.printed("plans", "run", "--json")],
                         [plan["objectives"] for plan in stored("run/run.json")["plans"]])
        self.assertIn("node-1", self.stowage("explain", "run", "--node", "node-1").stdout)
        self.assertIn("</html>", self.stowage("report", "run", "-o", "-").stdout)
        summary = self.stowage("report", "run", "--markdown", "-o", "-").stdout
        for row in ("| today | 876 |", "| right-sized |", "| shop/Deployment/api | 4 |", "| shop | 16 |"):
            self.assertIn(row, summary)

    @needs_archives
    def test_a_checkpoint_with_new_nodes_resumes(self) -> None:
        done = self.stowage("optimize", "cluster.json.gz", *CATALOG, "--profile", "production",
                            "--evaluations", "40", "-o", "unfinished", "--resume", "--json")
        self.assertIn("Resuming from the checkpoint", done.stderr)
        run = json.loads(done.stdout)
        self.assertEqual(run["stop"], "finished")
        cheapest_then = stored("unfinished/run.json")["plans"][1]["objectives"]["resource"]
        self.assertLessEqual(run["menu"][1]["price"], cheapest_then)
        self.stowage("choose", "unfinished", "--id", "1", "-o", "plan.json")
        self.assertIn("adding", self.stowage("verify", "cluster.json.gz", "--plan", "plan.json", *CATALOG).stdout)
