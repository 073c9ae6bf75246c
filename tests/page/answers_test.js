// What the page says of nodes, pods and money, held to what the commands say.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./browser.js";
import { list, node, pod } from "./clusters.js";
import { example, makeReport, open, rowsOf, selectedId, stowage, write } from "./fixture.js";
/** @import { Page } from "playwright-core" */

makeReport("example", example);
const flat = (/** @type {string} */ text) => text.replace(/\s+/g, " ");

/** @type {(page: Page, name: string) => Promise<void>} */
const find = (page, name) => page.getByLabel("Find a node").fill(name);

/** @type {(page: Page, run: string, name: string) => Promise<string>} The verdict. */
async function expectExplained(page, run, name) {
  await find(page, name);
  const words = ["explain", run, "--id", `${await selectedId(page)}`, "--node", name];
  /** @type {{verdict: string, causes: Record<string, string | null>[], obstacles: Record<string, string>[]}} */
  const { verdict, causes, obstacles } = JSON.parse(stowage(...words, "--json"));
  // All that is not indented as a table.
  const prose = stowage(...words).replace(/^ .*$/gm, "");
  assert.equal((await page.locator(".said").allTextContents()).join(" "), flat(prose).trim());
  assert.deepEqual(await rowsOf(page, ".node-panel"), [
    ...causes.map((each) => [
      each.pod ?? "(the node)",
      [each.reason, each.detail].filter(Boolean).join(": "),
      each.remedy ?? "None",
    ]),
    ...obstacles.map(({ nodes, rule, reason }) => [`${nodes}`, rule, reason]),
  ]);
  const reasons = [...new Set(causes.map(({ reason }) => reason))].sort().join(", ");
  assert.equal((await rowsOf(page, "#node-list")).find((row) => row[0] === name)?.[3], reasons);
  return verdict;
}

test("every node is listed, found by name, and explained as the command explains it", async (t) => {
  const page = await open(t, "example");
  const names = (await rowsOf(page, "#node-list")).map(([name]) => name);
  await page.locator("#node-list").getByRole("button", { name: "Next" }).click();
  names.push(...(await rowsOf(page, "#node-list")).map(([name]) => name));
  assert.equal(new Set(names).size, 9);
  const verdicts = new Set();
  for (const strategy of ["cheapest", "gentlest"]) {
    await page.getByRole("button", { name: strategy }).click();
    await settled(page);
    for (const name of names) verdicts.add(await expectExplained(page, "example", name));
  }
  assert.deepEqual([...verdicts].sort(), ["cannot", "no-room-found", "not-worth-it", "released"]);
});

test("pods that leave a dead node, but are expected to stick, are accounted for", async (t) => {
  const dead = /** @type {{status: object}} */ (node("dead", "a", 8));
  Object.assign(dead.status, { conditions: [{ type: "Ready", status: "Unknown" }] });
  const pods = ["dead", "dead", "well"].map((nodeName, i) =>
    pod({ name: `web-${i}`, owner: "web", nodeName, millicores: 500 }),
  );
  const held = Object.assign(pod({ name: "bare", owner: "", nodeName: "dead", millicores: 100 }), {
    metadata: { name: "bare", namespace: "shop" },
  });
  write("dead.json", list([dead, node("well", "a", 8), ...pods, held]));
  makeReport("dead", "dead.json");
  const page = await open(t, "dead", { hash: "#?node=dead" });
  assert.match(
    await page.innerText(".facts"),
    /Pods: 3 → 3 \(2 leave; 2 of those are expected to stick Terminating/,
  );
});

test("hot nodes are counted against the run's own knee, which is drawn", async (t) => {
  write("warm/nodes.csv", "node,cpu,price\nover,1000,1\nat,1000,1\nunder,1000,1\n");
  write("warm/pods.csv", "pod,node,cpu,movable\na,over,601,false\nb,at,600,false\nc,under,100,false\n");
  write("knee.yaml", "occupancy: {cpu: {knee: 0.6}}\n");
  makeReport("warmed", "warm", "--config", "knee.yaml");
  const page = await open(t, "warmed");
  assert.match(await page.innerText("#headline"), /Hot nodes\s+1\s[^]*past the knee: 60% for cpu\./);
  assert.equal(await page.locator(".group").first().innerText(), "No zone 3 nodes, 1 hot");
  assert.equal(
    await page
      .locator("#load .track .knee")
      .first()
      .evaluate((mark) => mark.style.left),
    "60%",
  );
});

write("pair/nodes.csv", "node,cpu,price\nbig,10,1\nsmall,4,9\nfixed,1,2\n");
write(
  "pair/pods.csv",
  "pod,workload,node,cpu,movable\nweb-1,web,big,3,true\nweb-2,web,small,3,true\ndb-1,db,fixed,1,false\n",
);
makeReport("paired", "pair", "--cost-by", "workload");

test("a search of the moves tells what stays from what does not exist", async (t) => {
  const page = await open(t, "paired", { hash: "#?plan=1" });
  /** @type {[string, RegExp][]} */
  const cases = [
    ["DB", /^In plan 1, 1 matching pod stays where it is: db-1\. .*--id 1 --pod db-1/s],
    ["web", /stays where it is: web-1\./],
    ["web-2", /^$/],
    ["fixed", /^Plan 1 moves no pod to or from fixed\.$/],
    ["mail", /^No pod, workload or node of this cluster has "mail" in its name\.$/],
  ];
  for (const [text, answer] of cases) {
    await page.getByLabel("Search the moves").fill(text);
    assert.match(await page.innerText("#unmoved"), answer);
  }
});

test("a ReplicaSet's pods are compared and found under their Deployment", async (t) => {
  const labels = { "pod-template-hash": "5d9" };
  const pods = ["a", "b"].map((nodeName) =>
    pod({ name: `web-5d9-${nodeName}`, owner: "web-5d9", nodeName, millicores: 100, labels }),
  );
  write("deployed.json", list([node("a", "a", 8), node("b", "a", 8), ...pods]));
  makeReport("deployed", "deployed.json");
  const page = await open(t, "deployed", { hash: "#?plan=1&compare=0" });
  assert.deepEqual(await rowsOf(page, "#differences"), [["shop/Deployment/web", "1", "1", "0"]]);
  await page.getByLabel("Search the moves").fill("shop/Deployment/web");
  assert.match(await page.innerText("#unmoved"), /1 matching pod stays where it is/);
});

test("a comparison names the nodes and workloads that differ, and the presets", async (t) => {
  const page = await open(t, "paired", { hash: "#?plan=1&compare=0" });
  assert.match(await page.innerText("#differences .multiples"), /^Only plan 1 releases \(1\)\s+small\s*$/);
  assert.deepEqual(await rowsOf(page, "#differences"), [["web", "1", "1", "0"]]);
  assert.match(
    await page.locator("#compare option").nth(1).innerText(),
    /^Plan 1 \(.*cheapest.*\): 2,190 a month/,
  );
});

test("the bill is split as the run was asked to", async (t) => {
  const page = await open(t, "paired");
  assert.equal(await page.locator("#bill th").first().innerText(), "By workload");
  assert.deepEqual(await rowsOf(page, "#bill"), [
    ["web", "", "2", "5,147", "0", "2,154", "7,300", "83%"],
    ["db", "", "1", "1,460", "0", "0", "1,460", "17%"],
  ]);
  assert.equal(await page.locator("#what-if, #sizes").count(), 0);
});

test("a what-if says so, with the command's ladder and new sizes", async (t) => {
  const vms = ["a", "b", "c"];
  write("idle/nodes.csv", `node,cpu,price\n${vms.map((vm) => `host-${vm},8,1\n`).join("")}host-d,8,1\n`);
  write("idle/pods.csv", `pod,node,cpu\n${vms.map((vm) => `${vm},host-${vm},6\n`).join("")}`);
  const hours = Array.from({ length: 8 * 24 }, (_, hour) =>
    new Date(Date.UTC(2026, 0, 1, hour)).toISOString(),
  );
  write(
    "usage.csv",
    `time,pod,cpu\n${hours.flatMap((time) => vms.map((vm) => `${time},${vm},0.5\n`)).join("")}`,
  );
  const words = [
    "idle",
    "--usage",
    "usage.csv",
    "--rightsize",
    "--allow",
    "sole-replica",
    "--evaluations",
    "8",
  ];
  const printed = flat(stowage("optimize", ...words, "-o", "resized"));
  stowage("report", "resized", "-o", "resized.html");
  const page = await open(t, "resized");
  assert.match(await page.innerText("#what-if"), /^This is a what-if\..* new sizes for 3 workloads/);
  assert.deepEqual(
    (await rowsOf(page, "#ladder")).map((row) => `${row[0]} ${row[2]}`),
    ["Today 2,920", "Re-packed 2,190", "Right-sized 730"],
  );
  const sizes = await rowsOf(page, "#sizes");
  assert.equal(sizes.length, 3);
  for (const row of sizes)
    assert.ok(printed.includes(row.join(" ").replaceAll("→", "to")), `${row} in ${printed}`);
});
