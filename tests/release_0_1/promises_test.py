"""What was written against release 0.1 keeps working. Nothing in this folder is ever edited, but for CMakeLists.txt."""
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

from surface import CLUSTER, surface_of

HERE = pathlib.Path(__file__).resolve().parent
COMMAND = pathlib.Path(os.environ["STOWAGE_COMMAND"])


class Promise(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def succeed(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=500)
        self.assertEqual(done.returncode, 0, f"{words}: {done.stdout}{done.stderr}")
        return done


class Client(Promise):
    def test_it_builds_against_the_installed_package_and_runs(self):
        prefix = self.folder / "prefix"
        self.succeed("cmake", "--install", COMMAND.parent, "--prefix", prefix)
        self.succeed("cmake", "-S", HERE / "client", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.succeed("cmake", "--build", "built")
        self.succeed(self.folder / "built" / "client", self.folder)


class Surface(Promise):
    def test_every_option_field_and_route_remains(self):
        promised = set((HERE / "surface.txt").read_text().splitlines())
        self.assertEqual(sorted(promised - surface_of(COMMAND)), [])


class Checkpoints(Promise):
    def resume(self, name, cluster):
        shutil.copytree(HERE / "unfinished" / name, self.folder / "run")
        resumed = self.succeed(COMMAND, "optimize", cluster, "-o", "run", "--resume", "--evaluations", "200")
        summary = json.loads((self.folder / "run" / "run.json").read_text())
        self.assertEqual(summary["stop"], "finished")
        for plan in summary["plans"]:
            self.succeed(COMMAND, "choose", "run", "--id", str(plan["id"]), "-o", "plan.json")
            self.succeed(COMMAND, "verify", cluster, "--plan", "plan.json")
        return resumed.stderr, summary["plans"]

    def test_one_resumes_to_a_valid_front(self):
        progress, plans = self.resume("example", CLUSTER)
        self.assertIn("Resuming", progress)
        self.assertGreater(len(plans), 10)

    def test_one_whose_plans_release_etcd_loses_them(self):
        _, plans = self.resume("etcd", HERE / "unfinished" / "etcd.json")
        self.assertGreater(min(plan["nodes"] for plan in plans), 3)
