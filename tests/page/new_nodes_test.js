import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./browser.js";
import { catalog, list, node, oversizedCluster, pod } from "./clusters.js";
import { makeReport, open, rowsOf, selectedId, stepTo, write } from "./fixture.js";
/** @import { Page } from "playwright-core" */

write("cluster.json", oversizedCluster());
write("catalog.csv", catalog);
const plans = makeReport("bought", "cluster.json", "--catalog", "catalog.csv");

/** @type {(page: Page, id: number) => Promise<void>} */
async function select(page, id) {
  await stepTo(page, id);
  await settled(page);
}

/** @type {(page: Page) => Promise<string[]>} What the panel says of each node, as the keys step through them. */
async function nodesShown(page) {
  const panels = new Set();
  for (const key of ["ArrowLeft", "ArrowRight"]) {
    for (let i = 0; i < 12; i++) {
      await page.locator(".heat").press(key);
      panels.add(await page.innerText(".node-panel .facts"));
    }
  }
  return [...panels];
}

test("the headline gives money a month, the new nodes, the overlap and its payback", async (t) => {
  const page = await open(t, "bought");
  await select(page, 1);
  const words = await page.innerText("#headline");
  assert.match(words, /adds 3 nodes and releases 6 of today's 6 .*falls from 4,380 to 438 a month/);
  assert.match(
    words,
    /overlap for about \d+ minutes, which costs 0\.\d+ once and is paid back in \d+ minutes?\./,
  );
  assert.match(words, /needs a provider/);
  await page.getByLabel("Compare with").selectOption({ index: 0 });
  const rows = (await rowsOf(page, "#figures")).map((row) => row.slice(0, 3).join("|"));
  assert.ok(
    rows.some((row) => /^Price a month .*\|438\|4,380$/.test(row)),
    rows.join("\n"),
  );
  assert.ok(
    rows.some((row) => /^New nodes .*\|3\|0$/.test(row)),
    rows.join("\n"),
  );
});

test("the ladder sets new nodes against packing alone, and leads to each step's plan", async (t) => {
  const page = await open(t, "bought");
  const packed = plans.findIndex((plan) => plan.id > 0 && !plan.purchase);
  assert.deepEqual(await rowsOf(page, "#ladder"), [
    ["Today", "", "4,380", "", "", ""],
    ["Re-packed", "", "1,460", "2,920", "66.7%", `Plan ${packed}`],
    ["With other node types", "", "438", "3,942", "90%", "Plan 1"],
  ]);
  await page.locator("#ladder button").first().click();
  assert.equal(await selectedId(page), packed);
});

test("a new node shows only in the plans that add it", async (t) => {
  const page = await open(t, "bought");
  await select(page, 1);
  const shown = await nodesShown(page);
  const added = shown.filter((facts) =>
    /New: small\.\$&é in zone-\d, allocatable is an estimate/.test(facts),
  );
  assert.deepEqual([shown.length, added.length], [9, 3]);
  assert.match(added[0], /Price: 146 a month/);
  assert.match(await page.innerText(".heat"), /0 kept, 3 released, \d new/);
  assert.match(await page.innerText("#waves"), /Nodes added \(3\)/);

  await select(
    page,
    plans.findIndex((plan) => plan.id > 0 && !plan.purchase),
  );
  assert.equal((await nodesShown(page)).length, 6);
  assert.doesNotMatch(await page.innerText(".heat"), /new/);
  assert.doesNotMatch(await page.innerText("#headline"), /overlap|provider/);
});

test("a plan that buys a node for a Pending pod says that it costs more", async (t) => {
  const pods = [0, 1].map((i) =>
    pod({ name: `app-${i}`, owner: "app", nodeName: i ? "" : "only", millicores: 15000 }),
  );
  write(
    "full.json",
    list([node("only", "zone-0", 16, { "node.kubernetes.io/instance-type": "big" }), ...pods]),
  );
  makeReport("full", "full.json", "--catalog", "catalog.csv");
  const words = await (await open(t, "full")).innerText("#headline");
  assert.match(words, /costs 100% more without moving a pod/);
  assert.match(words, /rises from 730 to 1,460 a month/);
});
