import assert from "node:assert/strict";
import { test } from "node:test";
import { emulates, settled } from "./browser.js";
import { list, node } from "./clusters.js";
import {
  csvExample,
  downloaded,
  example,
  firstRun,
  makeReport,
  open,
  ordinary,
  read,
  rowsOf,
  selectedId,
  stepTo,
  stowage,
  write,
} from "./fixture.js";
/** @import { Locator, Page } from "playwright-core" */

const plans = makeReport("example", example);
const tablet = { viewport: { width: 820, height: 1180 }, hasTouch: true };

/** @param {Locator} locator */
async function boxOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const box = await locator.boundingBox();
  assert.ok(box);
  return { ...box, middle: box.x + box.width / 2 };
}

/** @type {(page: Page) => Promise<number[]>} The plans that both charts highlight. */
async function highlighted(page) {
  const [dots, threads] = await Promise.all(
    [".dot", ".thread"].map((marks) =>
      page
        .locator(marks)
        .evaluateAll((all) => all.flatMap((mark, i) => (mark.classList.contains("out") ? [] : [i + 1]))),
    ),
  );
  assert.deepEqual(dots, threads);
  return dots;
}

/** @param {number[]} ids */
function expectOnlyTheCheaperHalf(ids) {
  const prices = plans.slice(1).map((plan) => plan.objectives.resource);
  const line = 0.55 * Math.min(...prices) + 0.45 * Math.max(...prices);
  assert.deepEqual(
    ids,
    prices.flatMap((price, i) => (price < line ? [i + 1] : [])),
  );
}

test("the headline sets the plan against today, the greedy methods and the bound", async (t) => {
  const page = await open(t, "example");
  await page.getByRole("button", { name: "cheapest" }).click();
  const { moves, nodes, objectives } = plans[await selectedId(page)];
  const saved = (100 * (1 - objectives.resource / plans[0].objectives.resource)).toFixed(1);
  const words = await page.innerText("#headline");
  for (const part of [
    `saves ${saved}% for ${moves} moves`,
    `releases ${9 - nodes} of 9 nodes`,
    "cheapest greedy method",
    "can cost less than",
  ]) {
    assert.ok(words.includes(part), `${part} in ${words}`);
  }
});

test("hovering and picking are linked between the charts", async (t) => {
  const page = await open(t, "example");
  await page.getByLabel("Across").selectOption("Hot spots");
  await page.locator("#front .dot").last().hover({ force: true });
  const id = Number((await page.innerText("#front .tooltip strong")).split(" ")[1]);
  const thread = await page
    .locator(".thread")
    .nth(id - 1)
    .getAttribute("d");
  assert.equal(await page.getAttribute(".thread-hovered", "d"), thread);
  await page.mouse.down();
  await page.mouse.up();
  assert.equal(await selectedId(page), id);
  assert.equal(await page.getAttribute(".thread-chosen", "d"), thread);
  assert.match(await page.innerText("#command"), new RegExp(` --id ${id} `));
});

test("an axis is brushed by mouse and by keys", async (t) => {
  const page = await open(t, "example");
  const { middle, y, height } = await boxOf(page.locator(".brush .background").first());
  await page.mouse.move(middle, y + 0.45 * height);
  await page.mouse.down();
  await page.mouse.move(middle, y - 5, { steps: 3 });
  await page.mouse.up();
  expectOnlyTheCheaperHalf(await highlighted(page));
  await page.getByRole("button", { name: "Clear ranges" }).click();
  assert.equal((await highlighted(page)).length, plans.length - 1);

  for (let i = 0; i < 6; i++) await page.locator(".brush").first().press("ArrowUp");
  expectOnlyTheCheaperHalf(await highlighted(page));
  await page.keyboard.press("Escape");
  assert.equal((await highlighted(page)).length, plans.length - 1);
});

test("a finger picks and brushes, and nothing overflows a tablet", emulates, async (t) => {
  const page = await open(t, "example", tablet);
  const today = await boxOf(page.locator("#front path.today"));
  await page.touchscreen.tap(today.middle + 10, today.y + 10);
  await page.getByText("Plan 0 does nothing").waitFor();

  const { middle: x, y, height } = await boxOf(page.locator(".brush .background").first());
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x, y: y + 0.45 * height }],
  });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 5 }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.locator(".thread.out").first().waitFor({ state: "attached" });
  expectOnlyTheCheaperHalf(await highlighted(page));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), tablet.viewport.width);
});

test("the theme follows the system and the switch, on the heat map too", emulates, async (t) => {
  const page = await open(t, "example", { colorScheme: "dark" });
  const picture = () =>
    page
      .locator("canvas")
      .first()
      .evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  const dark = await picture();
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.equal(await page.getAttribute("html", "data-theme"), "light");
  assert.notEqual(await picture(), dark);
});

test("the heat map gives each node's load, grade and fate", async (t) => {
  write("pair/nodes.csv", "node,zone,pool,cpu,price\nbig,east,a,10,1\nsmall,west,a,4,9\n");
  write("pair/pods.csv", "pod,workload,node,cpu\nweb-1,web,big,3\nweb-2,web,small,3\n");
  write("pair/forecast.csv", "workload,resource,night,day\nweb,cpu,1,2\n");
  makeReport("paired", "pair");
  const page = await open(t, "paired");
  await page.getByRole("button", { name: "cheapest" }).click();
  await settled(page);
  await page.press(".heat", "ArrowRight");
  assert.match(
    await page.innerText(".facts"),
    /^big\s+Health: healthy.*Pods: 1 → 2 \(1 arrives\)\s+cpu: 20% → 40%$/s,
  );
  await page.press(".heat", "ArrowRight");
  assert.match(await page.innerText(".facts"), /^small.*cpu: 50% → released$/s);
  assert.match(
    (await page.getAttribute("#load .chart", "aria-label")) ?? "",
    /peaks at 40%, against 29% today/,
  );
  await page.getByLabel("Group by").selectOption("Pool");
  assert.deepEqual(await page.locator(".group").allInnerTexts(), ["a 2 nodes", "1 kept, 1 released"]);
});

test("the heat map follows the plan, and Down keeps its column from one zone to the next", async (t) => {
  const nodes = ["a1,a", "a2,a", "b1,b", "b2,b", "c1,c", "c2,c"];
  write("zones/nodes.csv", `node,zone,cpu,price\n${nodes.map((each) => `${each},10,1\n`).join("")}`);
  write("zones/pods.csv", "pod,workload,node,cpu\nweb-1,web,a1,3\nweb-2,web,b1,3\nweb-3,web,c1,3\n");
  makeReport("zoned", "zones");
  const page = await open(t, "zoned");
  const names = [];
  for (const key of ["Right", "Right", "Down", "Down", "Down", "Up"]) {
    await page.press(".heat", `Arrow${key}`);
    names.push(await page.innerText(".facts b"));
  }
  assert.deepEqual(names, ["a1", "a2", "b2", "c2", "c2", "b2"]);

  const pictures = () =>
    page
      .locator("canvas")
      .evaluateAll((all) => all.map((each) => /** @type {HTMLCanvasElement} */ (each).toDataURL()));
  const planned = await pictures();
  await stepTo(page, 0);
  await settled(page);
  const idle = await pictures();
  assert.notDeepEqual(idle, planned);
  assert.deepEqual(
    idle,
    planned.map((_, i) => planned[i - (i % 2)]),
  );
});

test("the waves list the plan's moves, and can be searched", async (t) => {
  const page = await open(t, "example");
  /** @type {{waves: {pod: string, from: string | null, to: string}[][]}} */
  const plan = JSON.parse(stowage("choose", "example", "-o", "-"));
  const moves = plan.waves.flatMap((wave, i) =>
    wave.map(({ pod, from, to }) => [`${i + 1}`, pod, from ?? "Pending", to, from ? "Stops first" : ""]),
  );
  assert.deepEqual(await rowsOf(page, "#waves"), moves.slice(0, 10));
  await page.getByLabel("Search the moves").fill(moves[1][1].toUpperCase());
  assert.deepEqual(await rowsOf(page, "#waves"), [moves[1]]);
  await page.getByLabel("Search the moves").fill("");
  await page.getByLabel("Wave", { exact: true }).selectOption({ index: 2 });
  assert.deepEqual(
    await rowsOf(page, "#waves"),
    moves.filter(([wave]) => wave === "2"),
  );
});

test("start-first moves are marked, and a loss is set against today's", async (t) => {
  makeReport("careful", ordinary, "--profile", "production");
  const page = await open(t, "careful");
  await stepTo(page, 1);
  await settled(page);
  /** @type {import("../../apps/page/web/data/types.js").PlanSummary[]} */
  const [today, cheapest] = JSON.parse(stowage("plans", "careful", "--json"));
  const words = `No workload goes down, and ${cheapest.start_first_moves} moves start the new pod first.`;
  assert.ok((await page.innerText("#headline")).includes(words));
  const exported = await downloaded(page, "Export CSV");
  assert.equal(exported.match(/,true\r/g)?.length, cheapest.start_first_moves);
  assert.ok((await rowsOf(page, "#waves")).some((row) => row[4] === "Starts first"));
  assert.deepEqual(
    (await rowsOf(page, "#losses")).map((row) => row.slice(1, 3).map(Number)),
    [
      [today.exposure?.node.pods, cheapest.exposure?.node.pods],
      [today.exposure?.zone.pods, cheapest.exposure?.zone.pods],
    ],
  );
});

test("the workloads that go down are counted and named", async (t) => {
  makeReport("careless", ordinary, "--allow", "sole-replica");
  const page = await open(t, "careless");
  await stepTo(page, 1);
  await settled(page);
  const { outages } = JSON.parse(stowage("choose", "careless", "--id", "1", "-o", "-")).notes;
  assert.ok((await page.innerText("#headline")).includes(`${outages.length} workloads go down.`));
  assert.equal(await page.locator("#waves .lists pre").first().textContent(), outages.join("\n"));
});

test("a run of release 0.1 claims nothing of outages, and downloads as the command writes it", async (t) => {
  stowage("report", firstRun, "-o", "first.html");
  const page = await open(t, "first");
  assert.doesNotMatch(await page.innerText("main"), /goes down|go down|Workloads down|Stranded|Who pays/);
  assert.equal(await downloaded(page, /^Download/), stowage("choose", firstRun, "-o", "-"));
});

test("blockers are those of explain, with planned effects apart from upper limits", async (t) => {
  const rows = await rowsOf(await open(t, "example"), "#blockers > div > :first-child");
  /** @type {import("../../apps/page/web/data/types.js").BlockerGroup[]} */
  const groups = JSON.parse(stowage("explain", "example", "--json")).blockers;
  assert.ok(groups.length > 0);
  assert.deepEqual(
    rows.map(([reasons, nodes, , , effect]) => [
      reasons,
      Number(nodes),
      /^(Planned|Upper limit|)/.exec(effect)?.[0],
    ]),
    groups.map((each) => [
      each.reasons.join(", "),
      each.nodes.length,
      each.planned ? "Planned" : each.remedy ? "Upper limit" : "",
    ]),
  );
});

test("two plans are compared, and the search is accounted for", async (t) => {
  const page = await open(t, "example");
  await stepTo(page, 1);
  assert.match(await page.innerText("#figures thead"), /Plan 1 \(.*cheapest.*\)\s+Today/);
  await page.getByLabel("Compare with").selectOption({ index: 0 });
  const { moves, nodes } = plans[1];
  assert.deepEqual((await rowsOf(page, "#figures"))[1].slice(1), [`${moves}`, "0", `+${moves}`, "worse"]);
  await page.getByText(`Only plan 1 releases (${9 - nodes})`).waitFor();
  await page.getByText("No node is released by both plans.").waitFor();
  const { history, accuracy } = JSON.parse(read("example/run.json"));
  assert.equal(await page.locator(".knot").count(), history.length);
  assert.equal((await rowsOf(page, "#search")).length, accuracy.length);
});

test("a forecast is drawn for each resource that has one", async (t) => {
  makeReport("tables", csvExample);
  const page = await open(t, "tables");
  assert.equal(await page.locator("#load figure:has(svg) figcaption").first().innerText(), "cpu");
  assert.equal((await page.locator("#load .curve.after").first().getAttribute("d"))?.split("L").length, 4);
});

test("a cluster with no pods still makes a page", async (t) => {
  write("bare.json", list([node("only", "a", 4)]));
  makeReport("bare", "bare.json");
  assert.doesNotMatch(await (await open(t, "bare")).innerText("main"), /NaN|undefined|Infinity|∞/);
});
