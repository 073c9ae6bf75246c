"""Serves the objects of a dump as an API server would, for clusters too large for the tests' control plane."""

import json
import mmap
import queue
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PAGE = 500
ITEM_START, ITEM_END = b"\n        {\n", b"\n        }"
KIND = re.compile(rb'\n {12}"kind": "(\w+)"')


class ApiStandIn(ThreadingHTTPServer):
    """Lists and watches on loopback. The dump must be indented as kubectl does it."""

    def __init__(self, dump: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        with dump.open("rb") as file:
            self.text = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.items: dict[str, list[slice]] = {}
        start = self.text.find(ITEM_START)
        while start >= 0:
            end = self.text.find(ITEM_END, start + 1) + len(ITEM_END)
            if kind := KIND.search(self.text, start, end):
                self.items.setdefault(kind[1].decode().lower() + "s", []).append(slice(start, end))
            start = self.text.find(ITEM_START, end)
        self.listings: list[float] = []
        self.pod_events: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def kubeconfig(self) -> str:
        cluster = {"server": f"http://127.0.0.1:{self.server_port}"}
        return json.dumps({"current-context": "local", "users": [{"name": "local", "user": {}}],
                           "clusters": [{"name": "local", "cluster": cluster}],
                           "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}]})

    def replace_pods(self, every: int, first: int) -> int:
        """As in rollouts, some of the ReplicaSets' pods come back under a new name. Returns how many."""
        pods = [json.loads(self.text[item]) for item in self.items["pods"][first::every]]
        pods = [pod for pod in pods if pod["metadata"].get("ownerReferences", [{}])[0].get("kind") == "ReplicaSet"]
        for pod in pods:
            self.pod_events.put(json.dumps({"type": "DELETED", "object": pod}).encode() + b"\n")
            pod["metadata"] |= {key: pod["metadata"][key] + "x" for key in ("name", "uid")}
            self.pod_events.put(json.dumps({"type": "ADDED", "object": pod}).encode() + b"\n")
        return len(pods)


class Handler(BaseHTTPRequestHandler):
    server: ApiStandIn

    def log_message(self, *_: object) -> None:
        pass

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(201, b'{"status": {"allowed": true}}')

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        resource, query = url.path.split("/")[-1], parse_qs(url.query)
        if "watch" in query:
            self.watch(resource)
        elif "limit" not in query or "karpenter" in url.path or "metrics" in url.path:
            self.answer(404, b"{}")
        else:
            first = int(query.get("continue", ["0"])[0])
            items = self.server.items.get(resource, [])
            metadata = {"resourceVersion": "1", "continue": str(first + PAGE) if first + PAGE < len(items) else ""}
            page = b",".join(self.server.text[item] for item in items[first:first + PAGE])
            self.answer(200, b'{"metadata": %s, "items": [%s]}' % (json.dumps(metadata).encode(), page))
            self.server.listings.append(time.monotonic())

    def watch(self, resource: str) -> None:
        self.answer(200, b"")
        end = time.monotonic() + 60
        while time.monotonic() < end:
            if resource == "pods" and not self.server.pod_events.empty():
                self.wfile.write(self.server.pod_events.get())
            else:
                time.sleep(0.2 if resource == "pods" else 60)
