import assert from "node:assert/strict";
import { test } from "node:test";
import { looseCluster, randomNumbers } from "./clusters.js";
import { example, makeReport, open, paste, selectedId, stowage, write } from "./fixture.js";
/** @import { Page } from "playwright-core" */

const objectives = ["health", "resource", "residual", "occupancy", "utilization", "loss", "quality"];
const idIn = (/** @type {string} */ output) => Number(/Chose plan (\d+)/.exec(output)?.[1]);

write("loose.json", looseCluster());
write("own.yaml", "strategies:\n  night shift: {resource: 250, loss: 0.125}\n  safest: {health: 1}\n");
write("limited.yaml", "choose: {strategy: steady, limits: {occupancy: today+0.5, moves: 40}}\n");
const fronts = {
  example: makeReport("example", example, "--config", "own.yaml"),
  loose: makeReport("loose", "loose.json"),
};
const limited = makeReport("limited", "loose.json", "--config", "limited.yaml");

/** @param {Page} page */
async function expectCommandAgrees(page) {
  const line = await page.innerText("#command");
  assert.equal(idIn(paste(line)), await selectedId(page), line);
}

for (const [run, plans] of Object.entries(fronts)) {
  test(`random weights and limits choose as the command does, on ${run}`, async (t) => {
    const page = await open(t, run);
    const random = randomNumbers(7);
    const chosen = new Set();
    for (let trial = 0; trial < 150; trial++) {
      // Many zeros make ties, which only equal rounding breaks alike.
      const weights = objectives.map((_, i) =>
        i === trial % 7 || random() < 0.5 ? Math.ceil(50 * random()) / 10 : 0,
      );
      const limit = trial % 3 ? "" : `${plans[Math.floor(random() * plans.length)].moves}`;
      await page
        .locator(".sliders input[id]")
        .evaluateAll(
          (inputs, values) =>
            inputs.forEach((input, i) =>
              Object.assign(input, { value: values[i] }).dispatchEvent(new Event("input")),
            ),
          [...weights, limit],
        );
      const terms = objectives.map((name, i) => `${name}=${weights[i]}`).join(",");
      const output = stowage(
        "choose",
        run,
        "--weights",
        terms,
        ...(limit ? ["--max-moves", limit] : []),
        "-o",
        "plan.json",
      );
      assert.equal(await selectedId(page), idIn(output), `${terms} within ${limit}`);
      if (trial % 10 === 0) await expectCommandAgrees(page);
      chosen.add(idIn(output));
    }
    assert.ok(chosen.size >= 8, `only ${chosen.size} plans were ever chosen`);
  });
}

test("the presets and the run's own strategies choose as the command does", async (t) => {
  const page = await open(t, "example");
  const names = await page.locator(".presets button").allInnerTexts();
  assert.deepEqual(names, ["balanced", "cheapest", "gentlest", "night shift", "safest", "steady"]);
  for (const name of names) {
    await page.getByRole("button", { name }).click();
    assert.equal(
      await selectedId(page),
      idIn(stowage("choose", "example", "--strategy", name, "-o", "plan.json")),
    );
    await expectCommandAgrees(page);
  }
});

test("a run's own default and limits choose as the command does, under any limit on moves", async (t) => {
  const page = await open(t, "limited");
  assert.equal(await selectedId(page), idIn(stowage("choose", "limited", "-o", "plan.json")));
  assert.match(await page.innerText("#terms"), /A move must save .* limits are occupancy=today\+0.5\./);
  const chosen = new Set();
  for (const name of ["steady", "cheapest"]) {
    await page.getByRole("button", { name }).click();
    for (const limit of ["", ...new Set(limited.map(({ moves }) => `${moves - (moves % 4)}`))]) {
      await page.fill("#max-moves", limit);
      await expectCommandAgrees(page);
      chosen.add(await selectedId(page));
    }
  }
  assert.ok(chosen.size >= 4, `only ${chosen.size} plans were ever chosen`);
});

test("a key moves one weight of a strategy, and leaves the others exact", async (t) => {
  const page = await open(t, "example");
  await page.getByRole("button", { name: "night shift" }).click();
  await page.press("#weight-resource", "ArrowLeft");
  assert.match(await page.innerText("#command"), / --weights resource=245,loss=0.125 /);
  await expectCommandAgrees(page);
});

test("with no weight it says so, and gives a command that still works", async (t) => {
  const page = await open(t, "example");
  for (const name of objectives) await page.press(`#weight-${name}`, "Home");
  assert.match(await page.innerText(".remark"), /must be above 0/);
  await expectCommandAgrees(page);
});

test("a limit that no plan meets does nothing, and says why", async (t) => {
  const page = await open(t, "example");
  await page.fill("#max-moves", "0");
  assert.equal(await selectedId(page), 0);
  assert.equal(await page.innerText(".remark"), "No plan has at most 0 moves.");
  await expectCommandAgrees(page);
});
