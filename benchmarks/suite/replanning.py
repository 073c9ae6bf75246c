"""Planning again from an earlier run after a few pods have changed, beside planning from nothing."""

import copy
import gzip
import json
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from suite.bench import Bench, Cluster
from suite.markdown import seconds, table, yes_or_no
from suite.speed import default_clusters, lifted_clusters

CHANGED = 0.02


def churn(snapshot: Path, into: Path) -> None:
    """Of the changed pods a third go, a third come back under a new name, and a third get a Pending twin."""
    with gzip.open(snapshot) if snapshot.suffix == ".gz" else snapshot.open("rb") as file:
        dump = json.load(file)
    items: list[dict[str, Any]] = dump["items"]

    def is_replica(item: dict[str, Any]) -> bool:
        owners = item["metadata"].get("ownerReferences", [])
        return (item["kind"] == "Pod" and "nodeName" in item["spec"] and "deletionTimestamp" not in item["metadata"]
                and any(owner["kind"] == "ReplicaSet" for owner in owners))

    pods = sum(item["kind"] == "Pod" for item in items)
    for turn, pod in enumerate(random.Random(1).sample(list(filter(is_replica, items)), round(CHANGED * pods))):
        if turn % 3 == 0:
            items.remove(pod)
            continue
        if turn % 3 == 1:
            pod = copy.deepcopy(pod)
            del pod["spec"]["nodeName"]
            pod["status"] = {"phase": "Pending"}
            items.append(pod)
        pod["metadata"] |= {"name": f"{pod['metadata']['name']}-new", "uid": f"new-{turn}"}
    into.write_text(json.dumps(dump))


def replanning(bench: Bench) -> str:
    rows = []
    for cluster in bench.size([*default_clusters(), *lifted_clusters()], default_clusters()[2:3]):
        earlier = bench.optimize(cluster, None)
        changed = bench.scratch / "changed.json"
        # A command's peak memory is never under this process's own, which must therefore stay small.
        with ProcessPoolExecutor(1) as apart:
            apart.submit(churn, cluster.snapshot, changed).result()
        cold = bench.optimize(Cluster(f"{cluster.name}, changed", changed, cluster.options), None)
        options = (*cluster.options, "--start-from", earlier.folder)
        warm = bench.optimize(Cluster(cold.cluster.name, changed, options), None)
        share = warm.command.seconds / cold.command.seconds
        dearer = warm.cheapest().price / cold.cheapest().price - 1
        rows.append([cluster.name, seconds(cold.command.seconds), seconds(warm.command.seconds), f"{share:.0%}",
                     yes_or_no(share <= 0.1), f"{dearer:+.2%}", yes_or_no(dearer <= 0.005),
                     f"{len(cold.front)} and {len(warm.front)}"])
    return table(["Cluster", "From nothing", "From the earlier run", "Share of the time", "A tenth",
                  "Cheapest plan", "Within 0.5%", "Plans"], rows)
