// The address, and the controls that it keeps.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { emulates, settled, visit } from "./browser.js";
import { browser, command, example, makeReport, open, scratch, selectedId, write } from "./fixture.js";
/** @import { Page } from "playwright-core" */

const plans = makeReport("example", example);
const busiest = plans.reduce((most, plan) => (plan.moves > most.moves ? plan : most));

/** @type {(page: Page, ...parts: string[]) => Promise<string>} The address's end, once that has all the parts. */
async function hashWith(page, ...parts) {
  await page.waitForFunction((all) => all.every((part) => location.hash.includes(part)), parts);
  return page.evaluate(() => location.hash);
}

/** @param {Page} page */
const stateOf = (page) =>
  page.evaluate(() => [
    document.documentElement.dataset.theme,
    ...["#verdict", "#command", "#parallel .place", "#figures thead", ".facts"].map(
      (part) => document.querySelector(part)?.textContent,
    ),
    ...[...document.querySelectorAll("#controls input")].map(
      (input) => /** @type {HTMLInputElement} */ (input).value,
    ),
  ]);

/** @type {(page: import("playwright-core").Page, typed: string) => Promise<void>} */
async function goToPlan(page, typed) {
  await page.fill("#plan-id", typed);
  await page.press("#plan-id", "Enter");
}

test("a colleague who opens the address sees the same", async (t) => {
  const page = await open(t, "example");
  const usual = await stateOf(page);
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.press("#weight-loss", "End");
  await page.fill("#max-moves", `${busiest.moves - 1}`);
  await page.locator(".brush").first().press("ArrowUp");
  await page.getByLabel("Compare with").selectOption({ index: 2 });
  await page.press(".heat", "ArrowRight");
  await page.getByRole("link", { name: "Waves" }).click();
  const hash = await hashWith(
    page,
    "#waves?",
    "theme=dark",
    "loss:5",
    "max-moves=",
    "ranges=",
    "compare=2",
    "node=",
  );
  await settled(page);
  const state = await stateOf(page);
  assert.notDeepEqual(state, usual);
  const other = await open(t, "example", { hash });
  assert.deepEqual(await stateOf(other), state);
  await other.waitForFunction(
    () => Math.abs(document.getElementById("waves")?.getBoundingClientRect().top ?? 99) < 40,
  );
});

test("a plan is reached by its number, and survives a reload", async (t) => {
  const page = await open(t, "example", { hash: "#?strategy=safest" });
  assert.match(await page.innerText("#command"), / --strategy safest /);
  await goToPlan(page, "2");
  await hashWith(page, "plan=2");
  await page.reload();
  await settled(page);
  assert.equal(await selectedId(page), 2);
  await goToPlan(page, "-1");
  assert.equal(await selectedId(page), 2);
  await page.evaluate(() => (location.hash = "?plan=1"));
  await page.locator("#verdict", { hasText: "Plan 1 " }).waitFor();
});

test("what an address asks for in vain is named, and the rest is kept", async (t) => {
  const hash =
    "#?plan=999&strategy=<b>&weights=loss:-1&max-moves=1.5&ranges=moves:1&theme=pink&compare=1&node=gone";
  const page = await open(t, "example", { hash });
  const faults = await page.locator("#address-faults p").allInnerTexts();
  assert.deepEqual(
    faults.map((fault) => /, (\S+) was/.exec(fault)?.[1]),
    ["strategy=<b>", "weights=loss:-1", "max-moves=1.5", "plan=999", "ranges=moves:1"],
  );
  assert.match(await page.innerText("#command"), / --strategy balanced -o /);
  assert.match(await page.innerText(".node-panel"), /has no node called gone/);
  assert.equal(await hashWith(page), "#?compare=1&node=gone");
});

test("each run of a console keeps its own selection in the address", async (t) => {
  const words = [
    "serve",
    "--db",
    "runs.db",
    "--listen",
    "127.0.0.1:0",
    "--run",
    "a=example",
    "--run",
    "b=example",
  ];
  const service = spawn(command, words, { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(service, "exit");
  const [line] = await Promise.race([once(service.stdout, "data"), ended]);
  t.after(() => (service.kill(), ended));
  const { page, faults } = await visit(
    browser,
    `${/http:\S+/.exec(`${line}`)?.[0]}/#run/a?plan=2&theme=dark`,
  );
  t.after(() => page.close());
  await settled(page);
  assert.equal(await selectedId(page), 2);
  await page.getByRole("link", { name: "Run: b" }).click();
  await page.locator("#command", { hasText: "balanced" }).waitFor();
  await goToPlan(page, "1");
  await hashWith(page, "#run/b?", "plan=1", "theme=dark");
  await page.getByRole("link", { name: "Run: a" }).click();
  await hashWith(page, "#run/a?", "plan=2", "theme=dark");
  assert.equal(await selectedId(page), 2);
  assert.deepEqual(faults, []);
});

test("a picked plan raises a limit that it would contradict, also the run's own", async (t) => {
  write("capped.yaml", "choose: {limits: {moves: 1}}\n");
  const { id, moves } = makeReport("capped", example, "--config", "capped.yaml")[1];
  const page = await open(t, "capped");
  const limit = page.getByLabel("Limit on moves");
  assert.equal(await limit.inputValue(), "1");
  for (const typed of ["", "0"]) {
    await page.fill("#max-moves", typed);
    await goToPlan(page, `${id}`);
    assert.deepEqual(
      [await page.inputValue("#max-moves"), await limit.inputValue()],
      [`${moves}`, `${moves}`],
    );
    assert.match(await page.innerText(".remark"), /limit on moves was raised/);
  }
});

test("a finger scrolls past a slider, or moves it with the figures in view", emulates, async (t) => {
  const page = await open(t, "example", { viewport: { width: 820, height: 600 }, hasTouch: true });
  const screen = await page.context().newCDPSession(page);
  const slider = page.locator("#weight-loss");
  /** @type {(along: number, dx: number, dy: number) => Promise<void>} From so far along the slider. */
  async function swipe(along, dx, dy) {
    await slider.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const box = await slider.boundingBox();
    assert.ok(box);
    const at = (/** @type {number} */ part) => [
      { x: box.x + along * box.width + part * dx, y: box.y + box.height / 2 + part * dy },
    ];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const part of [0.25, 0.5, 1])
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(part) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await swipe(0.5, -200, 0);
  await page.locator("#command", { hasText: /--weights (?!.*loss)/ }).waitFor();
  await swipe(0.99, 0, 0);
  await page.locator("#command", { hasText: "loss=5" }).waitFor();

  await slider.evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 120));
  const figures = await page.locator("#glance").boundingBox();
  assert.ok(figures && figures.y >= 0 && figures.y + figures.height <= 120, JSON.stringify(figures));
  assert.match(
    await page.innerText("#glance"),
    new RegExp(`Moves\\s+${plans[await selectedId(page)].moves}\\b`),
  );

  await slider.evaluate((element) =>
    element.addEventListener("touchend", () => element.classList.add("lifted")),
  );
  await swipe(0.1, 2, -120);
  await page.locator(".lifted").waitFor();
  assert.equal(await slider.inputValue(), "5");
  assert.match(await page.innerText("#command"), /loss=5/);
});

test("a plan's number picks nothing while it is being typed", async (t) => {
  const page = await open(t, "example", { hash: "#?plan=0" });
  await page.fill("#plan-id", "1");
  assert.equal(await selectedId(page), 0);
});
