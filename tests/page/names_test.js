import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./browser.js";
import { downloaded, makeReport, open, paste, read, rowsOf, write } from "./fixture.js";

const names = [
  "</script><script>console.error(1)</script>",
  "<img src=x onerror=console.error(2)>",
  `it's "quoted" & $(false) $& {{style}} <!--`,
  "=1+1",
  "-flag",
  "naïve\\名前🙂",
];
const cell = (/** @type {string} */ text) => `"${text.replaceAll('"', '""')}"`;
const table = (/** @type {string[][]} */ rows) => rows.map((row) => `${row.map(cell).join(",")}\n`).join("");

// The large node is cheap and takes every pod that can move. The last pod cannot, and so is a blocker.
write(
  "odd/nodes.csv",
  table([
    ["node", "zone", "cpu", "price"],
    ...names.map((name) => [name, name, "4", "5"]),
    ["large", "a", "64", "1"],
    ["<b>held</b>", "a", "1", "1"],
  ]),
);
write(
  "odd/pods.csv",
  table([
    ["pod", "workload", "node", "cpu", "movable"],
    ...names.map((name) => [name, name, name, "3", "true"]),
    ["<i>holder</i>", "holder", "<b>held</b>", "1", "false"],
  ]),
);
const strategy = "<script>'cheap'";
write("own.json", JSON.stringify({ strategies: { [strategy]: { resource: 1 } } }));
const run = `it's <!--<script> "a" $run`;
makeReport(run, "odd", "--allow", "sole-replica", "--config", "own.json");

/** @param {import("node:test").TestContext} t */
async function openCheapest(t) {
  const page = await open(t, run);
  await page.getByRole("button", { name: strategy }).click();
  await settled(page);
  return page;
}

test("names stay text in every view", async (t) => {
  const page = await openCheapest(t);
  const moves = await rowsOf(page, "#waves");
  assert.deepEqual(
    moves.map((row) => row.slice(1, 4)).sort(),
    names.map((name) => [name, name, "large"]).sort(),
  );
  assert.deepEqual((await page.locator(".group b").allTextContents()).sort(), [...names, "a"].sort());
  await page.getByLabel("Find a node").fill("<B>held");
  assert.equal((await rowsOf(page, ".node-panel"))[0][0], "<i>holder</i>");
  assert.equal(await page.title(), `Stowage: ${run}`);
  assert.equal(await page.locator("main :is(img, script, td > i:not(.bar))").count(), 0);
});

test("commands reach the shell whole", async (t) => {
  const page = await openCheapest(t);
  paste(await page.innerText("#command"));
  assert.equal(await downloaded(page, /^Download/), read("plan.json"));
  const explained = [];
  for (let i = 0; i < names.length + 2; i++) {
    await page.press(".heat", "ArrowRight");
    explained.push(JSON.parse(paste(`${await page.textContent(".node-panel .command code")} --json`)).node);
  }
  assert.deepEqual(explained.sort(), [...names, "large", "<b>held</b>"].sort());
});

test("the CSV export guards formulas and quotes", async (t) => {
  const lines = (await downloaded(await openCheapest(t), "Export CSV")).split("\r\n");
  assert.equal(lines[0], "wave,pod,from,to,workload,start_first");
  for (const field of ["'=1+1", "'-flag", cell(names[2])]) {
    assert.ok(lines.includes(`1,${field},${field},large,${field},false`), field);
  }
});

test("the page's policy refuses requests and foreign scripts", () => {
  const policy = /Content-Security-Policy" content="([^"]*)"/.exec(read(`${run}.html`))?.[1] ?? "";
  assert.match(policy, /^default-src 'none'; script-src( 'sha256-[^']+'){2}; .*connect-src 'none'/);
  assert.doesNotMatch(policy, /unsafe|http|\*/);
});
