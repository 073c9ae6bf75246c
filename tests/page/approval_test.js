// One approval, from the console through a real agent to a real control plane.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { command, scratch, write } from "./fixture.js";
import { agent, confirmed, operator, recoveryOf, serve, shown, signIn } from "./service.js";
/** @import { TestContext } from "node:test" */

const programs = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];
const missing = programs.find((name) => spawnSync("sh", ["-c", 'command -v "$0"', name]).status !== 0);
const skip =
  missing && !process.env.STOWAGE_REQUIRE_KUBERNETES
    ? `${missing} is not on PATH: scripts/install-kubernetes gets Kubernetes and etcd`
    : false;

const kubeconfig = join(scratch, "plane/kubeconfig");

/** @type {(words: string[], input?: object) => string} */
const kubectl = (words, input) =>
  execFileSync("kubectl", ["--kubeconfig", kubeconfig, "--cache-dir", join(scratch, "cache"), ...words], {
    input: JSON.stringify(input),
    encoding: "utf8",
  });

/** @param {object[]} items */
const create = (...items) => kubectl(["create", "-f", "-"], { apiVersion: "v1", kind: "List", items });

/** @param {string} name */
function node(name) {
  const room = { cpu: "4", memory: "16Gi", pods: "110" };
  const status = { capacity: room, allocatable: room, conditions: [{ type: "Ready", status: "True" }] };
  return { apiVersion: "v1", kind: "Node", metadata: { name }, status };
}

/** Two replicas that are too large to share a node. */
const web = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "main", image: "app", resources: { requests: { cpu: "2500m" } } }] },
    },
  },
};

/** @param {TestContext} t */
async function startControlPlane(t) {
  const script = fileURLToPath(new URL("../live/rig/control-plane", import.meta.url));
  const plane = spawn(script, [dirname(kubeconfig)], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(plane, "exit");
  t.after(() => (plane.stdin.end(), ended));
  assert.equal(`${await Promise.race([once(plane.stdout, "data"), ended])}`, "ready\n");
}

test("an approval is followed through a real agent to its outcome", { skip }, async (t) => {
  await startControlPlane(t);
  create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "stowage" } }, node("a"), node("b"), web);
  kubectl(["rollout", "status", "deployment/web", "--timeout=120s"]);
  create(node("c"));
  const death = JSON.stringify({ status: { conditions: [{ type: "Ready", status: "False" }] } });
  kubectl(["patch", "node", "a", "--subresource=status", "-p", death]);

  const { page, faults } = await serve(t, {}, "--tokens", "tokens");
  await signIn(page, operator);
  const [, ...words] = (await page.locator("#clusters code").innerText()).split(" ");
  write("east.token", agent);
  const running = spawn(command, [...words, "--kubeconfig", kubeconfig, "--interval", "1s"], {
    cwd: scratch,
    stdio: ["ignore", "inherit", "inherit"],
  });
  const ended = once(running, "exit");
  try {
    const { plan } = await recoveryOf(page, "east");
    assert.match(await plan.innerText(), /The node a is fatal \(not Ready\)/);
    await confirmed(plan, "Approve");
    await shown(plan.locator(".badge", { hasText: /applied|partial|failed|obsolete/ }));
    assert.match(await plan.innerText(), /Carried out in full[^]*You approved plan/);
  } finally {
    running.kill("SIGKILL");
    await ended;
  }
  /** @type {{items: {metadata: {deletionTimestamp?: string}, spec: {nodeName: string}}[]}} */
  const { items } = JSON.parse(kubectl(["get", "pods", "-o", "json"]));
  const homes = items.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ spec }) => spec.nodeName);
  assert.deepEqual(homes.sort(), ["b", "c"]);
  assert.deepEqual(faults, []);
});
