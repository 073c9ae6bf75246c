"""Types the commands of the tutorial and the README into the practice cluster's shell."""
import collections
import json
import os
import pathlib
import select
import shlex
import shutil
import subprocess
import tempfile
import unittest

from manual import ROOT, Page, assert_excerpt, command

PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl", "curl", "openssl",
            "python3")
PRACTICE_SHELL = "examples/practice/shell"
PATIENCE_SECONDS = 240


def setUpModule():
    for program in PROGRAMS:
        if not shutil.which(program):
            if "STOWAGE_REQUIRE_KUBERNETES" in os.environ:
                raise AssertionError(f"{program} is not on PATH")
            raise unittest.SkipTest(f"{program} is not on PATH: scripts/install-kubernetes gets Kubernetes and etcd")


def steps(page):
    """Each block of commands, with the excerpt of its output that follows it, or ""."""
    blocks = page.blocks()
    return [(text.strip(), shown if after == "text" else "")
            for (language, text), (after, shown) in zip(blocks, blocks[1:] + [("", "")]) if language == "sh"]


class OnThePracticeCluster(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
        # Anything that read the user's own kubeconfig would fail on this one.
        (self.folder / "kubeconfig").write_text("[not a kubeconfig")
        environment = os.environ | {"STOWAGE_COMMAND": str(command()), "TMPDIR": scratch.name, "HOME": scratch.name,
                                    "KUBECONFIG": str(self.folder / "kubeconfig")}
        self.shell = subprocess.Popen([ROOT / PRACTICE_SHELL], cwd=self.folder, env=environment, text=True,
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(self.shell.communicate, timeout=PATIENCE_SECONDS)

    def type(self, line):
        """Returns what it printed. Any question is answered with y."""
        log = self.folder / "output"
        print(f"{{ {line}\n}} <<<y >{shlex.quote(str(log))} 2>&1; echo $?", file=self.shell.stdin, flush=True)
        self.assertTrue(select.select([self.shell.stdout], [], [], PATIENCE_SECONDS)[0], f"{line} did not end")
        status = self.shell.stdout.readline().strip()
        self.assertNotEqual(status, "", f"the practice shell ended before {line} did")
        self.assertEqual(status, "0", f"{line}\n{log.read_text()}")
        return log.read_text()

    def items(self, kinds):
        return json.loads(self.type(f"kubectl get {kinds} --all-namespaces -o json"))["items"]

    def cluster(self):
        """The node of each pod, and the cordoned nodes."""
        pods = self.items("pods")
        self.assertEqual({pod["status"]["phase"] for pod in pods}, {"Running"})
        return ({f"shop/{pod['metadata']['name']}": pod["spec"]["nodeName"] for pod in pods},
                {node["metadata"]["name"] for node in self.items("nodes") if node["spec"].get("unschedulable")})

    def assert_carried_out(self, start):
        """Returns the placement. A pod's name starts with its workload's."""
        plan = json.loads(self.type("cat plan.json"))
        moves = {move["pod"]: move["to"] for wave in plan["waves"] for move in wave}
        self.assertTrue(moves and plan["release"])
        self.assertIn("shop/mailer-1", moves)  # A sole replica, which only starting first can move.

        def replicas(placement):
            return collections.Counter((pod.split("-")[0], node) for pod, node in placement.items())

        placement, cordoned = self.cluster()
        self.assertEqual(replicas(placement), replicas(start | moves))
        self.assertEqual(start.keys() - placement.keys(), moves.keys())
        self.assertEqual(cordoned, set(plan["release"]))
        self.assertEqual({app for app, node in replicas(placement) if node in cordoned}, {"shop/logs"})
        self.assertEqual(self.items("mutatingadmissionpolicies,mutatingwebhookconfigurations"), [])
        return placement

    def test_the_tutorial(self):
        (setup, _), (opening, _), *middle, (closing, _) = steps(Page.read("docs/tutorial.md"))
        for script in setup.splitlines():
            self.assertTrue(os.access(ROOT / script, os.X_OK), script)
        self.assertEqual(opening, PRACTICE_SHELL)
        kubeconfig = pathlib.Path(self.type("printenv KUBECONFIG").strip())
        start, _ = self.cluster()
        placement, subcommands = start, []
        for block, excerpt in middle:
            assert_excerpt(excerpt, "".join(self.type(line) for line in block.splitlines()))
            words = block.split()
            if words[0] == "stowage":
                subcommands.append(words[1])
                if words[1] == "apply" and not {"--dry-run", "--abort"} & set(words):
                    placement = self.assert_carried_out(start)
                else:
                    self.assertEqual(self.cluster(), (placement, set()), block)
        self.assertEqual(subcommands, "snapshot inspect optimize plans explain report choose verify".split()
                         + ["apply"] * 3)
        self.assertIn("</html>", self.type("cat report.html"))

        print(closing, file=self.shell.stdin, flush=True)
        self.assertEqual(self.shell.wait(PATIENCE_SECONDS), 0)
        self.assertFalse(kubeconfig.parent.exists())

    def test_the_readme(self):
        (block,) = [block for block, _ in steps(Page.read("README.md")) if block.startswith("build/stowage ")]
        (self.folder / "build").mkdir()
        (self.folder / "build" / "stowage").symlink_to(command())
        start, _ = self.cluster()
        said = {line.split()[1]: self.type(line) for line in block.splitlines()}
        self.assertIn("6 nodes, 16 pods", said["inspect"])
        self.assertIn("do nothing", said["optimize"])
        self.assertIn("--allow sole-replica", said["explain"])
        self.assertIn("</html>", self.type("cat report.html"))
        self.assert_carried_out(start)
