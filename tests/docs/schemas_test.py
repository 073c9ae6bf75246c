"""The JSON Schemas take what Stowage writes, and agree with its readers."""
import dataclasses
import functools
import json
import pathlib
import re
import tempfile
import unittest

import jsonschema
import yaml

from manual import ROOT, attempt, pages, stowage
from write_schemas import SCHEMAS, generated

CLUSTER = "examples/cluster.yaml"


@functools.cache
def schema(kind):
    return json.loads((SCHEMAS / f"{kind}.schema.json").read_text())


def errors(kind, document):
    resolver = jsonschema.RefResolver((SCHEMAS / f"{kind}.schema.json").as_uri(), schema(kind))
    validator = jsonschema.Draft202012Validator(schema(kind), resolver=resolver)
    return [f"{list(error.absolute_path)}: {error.message}" for error in validator.iter_errors(document)]


def refusal(kind, document):
    """What the command's own reader says against a document, or ""."""
    text = json.dumps(document)
    reading = ["queues", "examples/csv", "--config"] if kind == "config" else ["verify", CLUSTER, "--plan"]
    done = attempt(*reading, "-", given=text)
    return done.stderr if done.returncode == 2 and "stowage: standard input" in done.stderr else ""


@dataclasses.dataclass(frozen=True)
class Place:
    """A subschema, and the keys and list positions that lead to its value in a document."""
    path: tuple
    rules: dict

    def document(self, value):
        for step in reversed(self.path):
            value = [value] if step == 0 else {step: value}
        return value


def places(kind, rules=None, path=(), entered=()):
    """Follows each reference once on a path, and leaves a plan's settings to the config's schema."""
    rules = schema(kind) if rules is None else rules
    if rules is False or rules.get("$ref", "#")[0] != "#":
        return
    if "$ref" in rules:
        name = rules["$ref"].removeprefix("#/$defs/")
        if name not in entered:
            beside = {key: value for key, value in rules.items() if key != "$ref"}
            yield from places(kind, schema(kind)["$defs"][name] | beside, path, (*entered, name))
        return
    yield Place(path, rules)
    below = [(choice, path) for choice in rules.get("anyOf", [])]
    below += [(member, (*path, key)) for key, member in rules.get("properties", {}).items()]
    below += [(rules[word], (*path, step)) for word, step in (("items", 0), ("additionalProperties", "x"))
              if word in rules]
    for each, where in below:
        yield from places(kind, each, where, entered)


def values_at(document, path):
    """A position in a list stands for all of them."""
    if not path:
        return [document]
    if path[0] == 0:
        below = document if isinstance(document, list) else []
    else:
        below = [document[path[0]]] if isinstance(document, dict) and path[0] in document else []
    return [value for each in below for value in values_at(each, path[1:])]


@functools.cache
def written_plans():
    with tempfile.TemporaryDirectory() as folder:
        run, tuned, guarded, plan = (pathlib.Path(folder) / name for name in ("run", "tuned", "guarded", "plan.json"))

        def written_by(*arguments):
            stowage(*arguments, "-o", plan)
            return json.loads(plan.read_text())

        stowage("optimize", CLUSTER, "--evaluations", "8", "-o", run)
        stowage("optimize", CLUSTER, "--evaluations", "8", "-o", tuned, "--config", "examples/config.yaml")
        stowage("optimize", "tests/docs/sole_replicas.yaml", "--evaluations", "8", "-o", guarded,
                "--config", "examples/guard-rails.yaml")
        bought = pathlib.Path(folder) / "bought"
        stowage("optimize", "examples/ordinary.yaml", "--evaluations", "8", "-o", bought, "--profile", "production",
                "--catalog", "examples/catalog.csv")
        return {
            "new nodes": written_by("choose", bought, "--strategy", "cheapest"),
            "choose": written_by("choose", run, "--strategy", "cheapest"),
            "do nothing": written_by("choose", run, "--id", "0"),
            "cleanup": written_by("choose", tuned, "--weights", "residual=1"),
            "place a list": written_by("place", "examples/mixed-arch", "--jobs", "examples/mixed-arch-jobs.yaml",
                                       "--config", "examples/mixed-arch-queues.yaml"),
            "place manifests": written_by("place", CLUSTER, "--jobs", "tests/docs/demanding_jobs.yaml"),
            "recover": written_by("recover", CLUSTER),
            "start first": written_by("choose", guarded, "--strategy", "cheapest"),
            "rebalance": written_by("rebalance", CLUSTER),
        }


def one_move(**move):
    return {"waves": [[move]]}


def creating(**pod):
    return {"waves": [], "creates": [{"job": "j", "names": ["shop/j-0"], "pod": pod}]}


# Each with the word by which the reader must name the fault.
BAD_CONFIGS = [
    ({"format": "stowage.config/2"}, "newer"),
    ({"format": "stowage.plan/1"}, "format"),
    ({"limit": {}}, "limit"),
    ({"limits": 3}, "limits"),
    ({"allow": ["budget"]}, "cannot be lifted"),
    ({"allow": "job,everything"}, "everything"),
    ({"limits": {"ceiling": 85}}, "ceiling"),
    ({"limits": {"ceiling": "0.5%"}}, "ceiling"),
    ({"limits": {"ceiling": {"cpu": "1001%"}}}, "cpu"),
    ({"limits": {"overcommit": "10001%"}}, "overcommit"),
    ({"limits": {"reserve": "100.5%"}}, "reserve"),
    ({"limits": {"floor": None}}, "floor"),
    ({"limits": {"stuck_after_seconds": "2 weeks"}}, "stuck_after_seconds"),
    ({"prices": "5%"}, "prices"),
    ({"occupancy": {"knee": 0.5, "cpu": {"a": 1}}}, "cpu"),
    ({"health": {"model": {"terms": [{"signal": "heat"}]}}}, "weight"),
    ({"health": {"ignored_alerts": [" "]}}, "ignored_alerts"),
    ({"strategies": {"night": "price=3"}}, "price"),
    ({"search": {"evaluations": 1.5}}, "evaluations"),
    ({"search": {"seed": 2**64}}, "seed"),
    ({"forecast": {"quantile": "49%"}}, "quantile"),
    ({"forecast": {"quantile": "99.995%"}}, "quantile"),
    ({"forecast": {"period_seconds": 60.5}}, "period_seconds"),
    ({"forecast": {"from_usage": "perhaps"}}, "from_usage"),
    ({"queues": [{"capacity": 0.5}]}, "name"),
    ({"queues": {"a.b": {}}}, "period"),
    ({"queues": {"a": {"maximum": 1, "maximum_capacity": 1}}}, "one setting"),
    ({"queues": {"a": {"queues": [{"name": "b", "capacity": {"cpu": -1}}]}}}, "negative"),
    ({"profile": "careful"}, "profile"),
    ({"growth": "101%"}, "growth"),
    ({"hold": [{"namespaces": []}]}, "empty"),
    ({"hold": [{"pools": "gpu-*"}]}, "pattern"),
    ({"hold": [{"selector": " "}]}, "empty"),
    ({"lift": [{"pools": ["gpu"]}]}, "allow"),
    ({"lift": [{"pools": ["gpu"], "allow": ["cleanup"]}]}, "cleanup"),
    ({"least_nodes": [{"pool": "gpu"}]}, "nodes"),
    ({"choose": {"limits": {"occupancy": "yesterday"}}}, "occupancy"),
    ({"choose": {"limits": {"resource": "80%"}}}, "today-10%"),
    ({"choose": {"limits": {"moves": "today"}}}, "moves"),
    ({"choose": {"steady": {"margin": 5}}}, "margin"),
    ({"provision": {"discount": "99.5%"}}, "discount"),
    ({"provision": {"pools": [{"types": []}]}}, "empty"),
    ({"provision": {"pools": [{"zones": ["us-*"]}]}}, "pattern"),
    ({"provision": {"paid": [{"nodes": -1}]}}, "nodes"),
]

BAD_PLANS = [
    ({}, "waves"),
    ({"format": "stowage.plan/3", "waves": []}, "newer"),
    (one_move(pod="shop/web-1", to="big-1", start_first=True) | {"format": "stowage.plan/1"}, "start_first"),
    ({"format": "stowage.plan/2", "waves": [], "provision": [{"node": "new-1"}]}, "instance_type"),
    ({"format": "stowage.plan/1", "waves": [], "provision": [{"node": "n", "instance_type": "t", "like": "big-1"}]},
     "provision"),
    ({"waves": [], "settings": {"profile": "production"}}, "profile"),
    ({"waves": [{"pod": "shop/web-1", "to": "big-1"}]}, "list"),
    (one_move(pod="shop/web-1"), '"to"'),
    (one_move(to="big-1"), '"pod"'),
    (one_move(pod="shop/web-1", to=""), "empty"),
    (one_move(pod="shop/web-1", to=None), "no value"),
    ({"waves": [], "release": "big-1"}, "release"),
    ({"waves": [], "objectives": {"loss": "little"}}, "loss"),
    ({"waves": [], "replicas": [{"workload": "w", "node": "n"}]}, "count"),
    ({"waves": [], "creates": [{"job": "j"}]}, "names"),
    ({"waves": [], "creates": [{"job": "j", "names": [], "manifest": 7}]}, "manifest"),
    (creating(requests={"cpu": "plenty"}), "cpu"),
    (creating(constraints={"host_ports": [{"protocol": "UDP"}]}), "port"),
    ({"waves": [], "settings": {"limits": {"reserve": 2}}}, "reserve"),
    ({"waves": [], "settings": {"format": "stowage.config/1"}}, "format"),
]

GOOD_CONFIGS = [
    None,
    {"choose": {"limits": "occupancy=today, moves=5", "steady": {"margin": "5%"}}},
    {"choose": {"limits": {"resource": "today - 2.5%", "quality": "90%", "residual": -50, "moves": "none"}}},
    {"limits": None, "allow": "job, cleanup"},
    {"limits": {"ceiling": "1000%", "overcommit": {"cpu": "400%"}, "floor": "0.5%", "slow_start_seconds": "1.5m"}},
    {"occupancy": {"knee": "100%", "b": 2}, "resolution": "resource=0.5, loss=1"},
    {"forecast": {"quantile": "99.99%", "period_seconds": "30m"}},
    {"queues": {"a": None, "b": {"labels": "arm,gpu", "maximum_capacity": {"memory": "2Ti"}}}},
    {"growth": "20%", "hold": [{"namespaces": "a,b"}, {"selector": {"app": "web"}}]},
    {"lift": [{"selector": {"matchLabels": {"app": "web"}}, "allow": "job,start-first"}]},
    {"provision": {"discount": "99%", "pools": [{"types": "m6*, c6*", "exclude_types": [], "architectures": "arm64"}]}},
]


class Schemas(unittest.TestCase):
    def test_they_are_current(self):
        files = generated()
        self.assertEqual(set(files), set(SCHEMAS.iterdir()))
        for path, text in files.items():
            self.assertEqual(path.read_text(), text, "write them again with: scripts/build schemas")

    def test_they_are_schemas(self):
        for kind in ("config", "plan"):
            meta = jsonschema.Draft202012Validator(jsonschema.Draft202012Validator.META_SCHEMA)
            self.assertEqual([error.message for error in meta.iter_errors(schema(kind))], [])


class RealDocuments(unittest.TestCase):
    def assert_taken(self, kind, document):
        self.assertEqual(errors(kind, document), [])
        self.assertEqual(refusal(kind, document), "")

    def test_written_plans_and_their_settings(self):
        for name, plan in written_plans().items():
            with self.subTest(name):
                self.assertEqual(any(plan["waves"]), name != "do nothing")
                self.assertEqual(bool(plan["creates"]), name.startswith("place"))
                self.assertEqual(bool(plan["cleanup"]), name == "cleanup")
                self.assertEqual(plan["format"] == "stowage.plan/2", name in ("start first", "new nodes"))
                self.assertEqual("provision" in plan, name == "new nodes")
                self.assert_taken("plan", plan)
                self.assert_taken("config", plan["settings"])

    def test_the_files_of_release_0_1(self):
        def stored(path):
            return json.loads((ROOT / "tests" / "formats" / path).read_text())

        self.assert_taken("plan", stored("plan/release_0_1.json"))
        self.assert_taken("config", stored("config/release_0_1.json"))
        self.assert_taken("config", stored("run/release_0_1/run.json")["settings"])

    def test_the_configs_of_the_examples_and_benchmarks(self):
        paths = [path for folder in ("examples", "benchmarks") for path in (ROOT / folder).rglob("*.yaml")
                 if not re.search(r"^(apiVersion|jobs):", path.read_text(), re.MULTILINE)]
        self.assertIn(ROOT / "examples" / "config.yaml", paths)
        for path in paths:
            with self.subTest(path.name):
                self.assert_taken("config", yaml.safe_load(path.read_text()))

    def test_the_configs_and_plans_in_the_manual(self):
        kinds = set()
        for page in pages():
            for language, text in page.blocks():
                is_config = language == "yaml" and not re.search(r"^(apiVersion|jobs):", text, re.MULTILINE)
                if is_config or language == "json" and '"waves"' in text:
                    kinds.add(kind := "config" if is_config else "plan")
                    with self.subTest(page.name, text=text):
                        self.assert_taken(kind, yaml.safe_load(text))
        self.assertEqual(kinds, {"config", "plan"})

    def test_short_forms(self):
        for config in GOOD_CONFIGS:
            with self.subTest(config):
                self.assert_taken("config", config)

    def test_another_tools_fields_in_a_plan(self):
        self.assert_taken("plan", one_move(pod="shop/web-1", to="big-1", ticket=7) | {"approved_by": "ops"})


class Agreement(unittest.TestCase):
    """Most of these have the reader list what it takes, by giving it something else."""

    def with_rule(self, word):
        found = [(kind, place) for kind in ("config", "plan") for place in places(kind) if word in place.rules]
        self.assertEqual({kind for kind, _ in found}, {"config", "plan"})
        return found

    def expected_by_reader(self, kind, document):
        said = refusal(kind, document)
        self.assertIn("expected one of ", said)
        return set(said.strip().split("expected one of ")[1].split(", "))

    def test_both_refuse_bad_documents(self):
        for kind, table in (("config", BAD_CONFIGS), ("plan", BAD_PLANS)):
            for document, word in table:
                with self.subTest(document):
                    self.assertNotEqual(errors(kind, document), [])
                    self.assertIn(word, refusal(kind, document))

    def test_closed_maps_have_the_readers_keys(self):
        for kind, place in self.with_rule("properties"):
            if place.rules.get("additionalProperties") is False:
                with self.subTest(place.path):
                    keys = list(place.rules["properties"])
                    # The known key tells the reader which form of `occupancy` is meant.
                    document = place.document({"zzzzzzzzzzzz": 0, keys[-1]: None})
                    self.assertEqual(set(keys), self.expected_by_reader(kind, document))

    def test_open_maps_have_the_writers_keys(self):
        for place in places("plan"):
            if "properties" in place.rules and "additionalProperties" not in place.rules:
                with self.subTest(place.path):
                    written = {key for plan in written_plans().values() for value in values_at(plan, place.path)
                               for key in value}
                    self.assertEqual(set(place.rules["properties"]), written)

    def test_the_jobs_make_the_writer_use_every_constraint(self):
        written = {key for job in written_plans()["place manifests"]["creates"]
                   for key in job["pod"].get("constraints", {})}
        self.assertEqual(written, set(schema("plan")["$defs"]["constraints"]["properties"]))

    def test_enums_are_the_readers(self):
        for kind, place in self.with_rule("enum"):
            with self.subTest(place.path):
                self.assertEqual(set(place.rules["enum"]) - {None},
                                 self.expected_by_reader(kind, place.document("zzzzzzzzzzzz")))

    def test_ranges_are_the_readers(self):
        for kind, place in self.with_rule("maximum"):
            with self.subTest(place.path):
                least, most = place.rules["minimum"], place.rules["maximum"]
                said = refusal(kind, place.document(least - abs(least) - 1)).replace("2^64 - 1", str(2**64 - 1))
                bounds = re.search(r"from (\S+) to (\S+)$", said.strip())
                self.assertIsNotNone(bounds, said)
                self.assertEqual((float(least), float(most)), (float(bounds[1]), float(bounds[2])))

    def test_defaults_are_those_that_a_plan_records(self):
        settings = written_plans()["choose"]["settings"]
        defaults = {place.path: [place.rules["default"]] for place in places("config")
                    if "default" in place.rules and not {0, "x"} & set(place.path)}
        self.assertEqual(defaults.pop(("format",)), ["stowage.config/1"])
        self.assertEqual(defaults.pop(("search", "evaluations")), [0])
        self.assertIn(("limits", "ceiling", "cpu"), defaults)
        # Release 0.1 refuses these keys, so a plan has them only when they are set.
        later = {path: defaults.pop(path) for path in list(defaults)
                 if {"profile", "survive", "growth", "waves", "live_migration", "start_first_factor", "choose",
                     "provision"} & set(path)}
        self.assertEqual([value for path in later for value in values_at(settings, path)], [])
        self.assertEqual(defaults, {path: values_at(settings, path) for path in defaults})
