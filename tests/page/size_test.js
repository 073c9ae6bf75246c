import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./browser.js";
import { looseCluster } from "./clusters.js";
import { attempt, downloaded, makeReport, open, paste, read, stepTo, stowage, write } from "./fixture.js";

write("loose.json", looseCluster());
const plans = makeReport("loose", "loose.json");
const sizeOf = (/** @type {string} */ file) => Buffer.byteLength(read(file));

test("a page that cannot hold every plan names those left out, and their command", async (t) => {
  const kilobytes =
    Math.floor(Buffer.byteLength(read("loose.html").replace(/"trials-\d+": *"[^"]*"/g, "")) / 1000) - 12;
  const { status, stderr } = attempt("report", "loose", "-o", "small.html", "--max-kb", `${kilobytes}`);
  assert.equal(status, 0);
  assert.match(stderr, /did not fit/);
  assert.ok(sizeOf("small.html") <= 1000 * kilobytes);

  const page = await open(t, "small");
  for (const name of ["cheapest", "gentlest", "safest", "balanced"]) {
    await page.getByRole("button", { name }).click();
    assert.equal(
      await downloaded(page, /^Download/),
      stowage("choose", "loose", "--strategy", name, "-o", "-"),
    );
  }
  await settled(page);
  await page.getByLabel("Find a node").fill("kept");
  await page.locator("#node-list td button").first().click();
  assert.match(
    await page.innerText(".node-panel"),
    /Nothing holds node-\d+, but plan \d+ keeps it[^]*was not tried/,
  );
  assert.match(paste(await page.innerText(".node-panel .command code")), /can be released|needs it/);

  const id = Number(/are left out: (\d+)/.exec(await page.innerText("#omissions"))?.[1]);
  await stepTo(page, id);
  await settled(page);
  assert.ok(await page.locator("#controls .primary").isDisabled());
  assert.ok(await page.locator("#waves table").isHidden());
  paste(await page.innerText("#waves .notice code"));
  assert.deepEqual(JSON.parse(read("plan.json")).objectives, plans[id].objectives);
});

test("a whole page names no omission", async (t) => {
  assert.equal(await (await open(t, "loose")).locator("#omissions").count(), 0);
});

test("equal runs give equal bytes, also on standard output", () => {
  assert.equal(stowage("report", "loose", "-o", "-"), read("loose.html"));
});

test("bad input is refused", () => {
  /** @type {[string[], RegExp][]} */
  const cases = [
    [["loose", "-o", "tiny.html", "--max-kb", "10"], /leaves no room/],
    [["loose", "-o", "loose/run.json"], /is part of the run/],
    [["nowhere", "-o", "page.html"], /nowhere/],
  ];
  for (const [words, complaint] of cases) {
    const { status, stderr } = attempt("report", ...words);
    assert.equal(status, 2);
    assert.match(stderr, complaint);
  }
});
