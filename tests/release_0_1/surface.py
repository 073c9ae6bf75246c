"""Lists what a build of the command offers to scripts: options, fields of JSON, and routes. One line each."""
import json
import pathlib
import re
import subprocess
import tempfile
import time
import urllib.error
import urllib.request

STORED = pathlib.Path(__file__).resolve().parents[1] / "apps" / "release_0_1"
CLUSTER = STORED / "cluster.yaml.gz"
JOB = {"name": "hello", "image": "busybox", "cpu": "100m"}
KINDS = {dict: "object", list: "list", str: "text", bool: "flag", int: "number", float: "number"}


def fields(value, path=""):
    """Each path with the kind of its value. A null may be of any kind."""
    if path:
        yield path
    if path and value is not None:
        yield f"{path} {KINDS[type(value)]}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")


class Surface:
    def __init__(self, command, folder):
        self.command = command
        self.folder = folder
        self.lines = set()

    def run(self, *arguments):
        done = subprocess.run([self.command, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=120)
        if done.returncode not in (0, 1):
            raise AssertionError(f"stowage {arguments}: {done.stderr}")
        return done.stdout

    def note(self, source, text):
        self.lines.update(f"json {source}: {field}" for field in fields(json.loads(text)))

    def note_json(self, name, *arguments):
        self.note(name, self.run(name, *arguments, "--json"))

    def options(self):
        for name in re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", self.run("--help"), re.MULTILINE):
            described = self.run(name, "--help")
            for letter, option in re.findall(r"^  (?:(-\w), ?)? *(--[a-z0-9-]+)", described, re.MULTILINE):
                self.lines.update(f"option {name} {each}" for each in (letter, option) if each)

    def write_inputs(self):
        files = {
            "jobs.json": json.dumps([JOB, {**JOB, "name": "huge", "cpu": 1000}]),
            "queues.yaml": "queues:\n- {name: default, capacity: 100%}\n",
            "nodes.csv": "name,cpu,memory\na,8,32Gi\nb,8,32Gi\n",
            "pods.csv": "name,workload,node,cpu,memory\np,web,a,2,1Gi\nq,web,b,2,1Gi\n",
            "usage.csv": "time,pod,cpu\n" + "".join(
                f"{1735689600 + 3600 * hour},{pod},{500 + hour % 24 * 20}m\n" for hour in range(240) for pod in "pq"),
            "history.csv": "time,heat,label\n" + "".join(
                f"2025-01-{1 + row // 10:02},{row % 10},{int(row % 10 + row % 7 > 10)}\n" for row in range(280))}
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def commands(self):
        self.note_json("inspect", CLUSTER)
        self.run("optimize", CLUSTER, "-o", "run", "--evaluations", "8")
        self.note_json("plans", "run")
        self.note("run.json", (self.folder / "run" / "run.json").read_text())
        self.note("plan of choose", self.run("choose", STORED / "run", "--strategy", "cheapest", "-o", "-"))
        self.note("plan of place", self.run("place", CLUSTER, "--jobs", "jobs.json", "-o", "-"))
        self.note_json("place", CLUSTER, "--jobs", "jobs.json")
        self.note_json("recover", CLUSTER)
        self.note_json("rebalance", CLUSTER, "--threshold", "50%")
        plan = json.loads((STORED / "plan.json").read_text())
        for question in ([], ["--node", plan["kept"][0]], ["--pod", plan["waves"][0][0]["pod"]]):
            self.note_json("explain", STORED / "run", *question)
        self.note_json("queues", CLUSTER, "--config", "queues.yaml")
        self.note_json("clusters", "--cluster", f"east={CLUSTER}")
        self.note_json("dispatch", "--cluster", f"east={CLUSTER}", "--jobs", "jobs.json")
        self.note_json("forecast", "nodes.csv", "pods.csv", "--usage", "usage.csv")
        self.note_json("backtest", "nodes.csv", "pods.csv", "--usage", "usage.csv")
        self.note_json("fit-health", "history.csv", "--split", "2025-01-20")

    def call(self, server, method, route, body=None):
        url = server + route.format(id=1, name="east")
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(url, data, method=method), timeout=60)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            self.lines.add(f"route {method} {route} {reply.status}")
            text = reply.read().decode()
            if "json" in reply.headers.get("Content-Type", ""):
                self.note(f"{method} {route}", text)
        return text

    def routes(self, server):
        def call(*arguments):
            return self.call(server, *arguments)

        cluster = "/v1/clusters/{name}"
        call("GET", "/")
        call("GET", "/healthz")
        call("PUT", cluster + "/state?label=region=eu", CLUSTER.read_bytes())
        call("GET", "/v1/clusters")
        call("GET", cluster + "/queues")
        call("POST", "/v1/jobs", JOB)
        call("POST", "/v1/jobs", {"name": "no image"})
        call("GET", "/v1/jobs/{id}?wait=30&unless=queued")
        call("GET", "/v1/jobs?state=assigned&after=0&limit=5")
        call("GET", cluster + "/work")
        call("POST", cluster + "/work/{id}", {"state": "started"})
        self.note_json("status", "1", "--server", server)
        self.note_json("submit", "--jobs", "jobs.json", "--server", server)
        call("DELETE", "/v1/jobs/{id}")
        call("PUT", cluster + "/plan", (STORED / "plan.json").read_bytes())
        call("DELETE", cluster + "/plan")
        for _ in range(600):
            if json.loads(call("GET", "/v1/plans?state=waiting"))["plans"]:
                break
            time.sleep(0.1)
        call("GET", "/v1/plans/{id}")
        call("POST", "/v1/plans/{id}/approve")
        call("POST", "/v1/plans/{id}/reject")
        metrics = re.findall(r"^# TYPE (.*)", call("GET", "/metrics"), re.MULTILINE)
        self.lines.update(f"metric {name}" for name in metrics)

    def service(self):
        serve = [self.command, "serve", "--db", "db", "--listen", "127.0.0.1:0", "--batch-wait", "0.1",
                 "--upkeep-interval", "1s", "--config", "queues.yaml"]
        with subprocess.Popen(serve, cwd=self.folder, stdout=subprocess.PIPE, text=True) as service:
            try:
                self.routes(re.search(r"http://127\.0\.0\.1:\d+", service.stdout.readline())[0])
            finally:
                service.terminate()


def surface_of(command):
    with tempfile.TemporaryDirectory() as folder:
        surface = Surface(command, pathlib.Path(folder))
        surface.options()
        surface.write_inputs()
        surface.commands()
        surface.service()
        return surface.lines
