// What a file of tests shares: a scratch folder, the command, and a browser in which no page may log an error
// or make a request.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isFirefox, launch, settled, visit } from "./browser.js";
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

const root = fileURLToPath(new URL("../..", import.meta.url));
export const command = process.env.STOWAGE_COMMAND ?? join(root, "build/stowage");
export const example = join(root, "examples/cluster.yaml");
export const ordinary = join(root, "examples/ordinary.yaml");
export const csvExample = join(root, "examples/csv");
export const firstRun = join(root, "tests/apps/release_0_1/run");
export const scratch = mkdtempSync(join(tmpdir(), "stowage-page-"));
const downloads = mkdtempSync(join(scratch, "downloads-"));
export const browser = await launch(downloads);

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const inScratch = /** @type {const} */ ({
  cwd: scratch,
  encoding: "utf8",
  stdio: "pipe",
  maxBuffer: 1 << 28,
});

/** @type {(...words: string[]) => string} Its standard output. Throws when it fails. */
export const stowage = (...words) => execFileSync(command, words, inScratch);

/** @type {(...words: string[]) => {status: number | null, stderr: string}} */
export const attempt = (...words) => spawnSync(command, words, { ...inScratch, timeout: 60_000 });

/** @type {(line: string) => string} Runs a line as if it had been pasted into a shell. */
export const paste = (line) =>
  execFileSync("sh", ["-c", line], {
    ...inScratch,
    env: { PATH: `${dirname(command)}:${process.env.PATH}` },
  });

/** @param {string} name */
export const read = (name) => readFileSync(join(scratch, name), "utf8");

/** @type {(name: string, text: string) => void} */
export function write(name, text) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), text);
}

/**
 * Optimizes into the folder `run`, and writes its page beside it.
 * @param {string} run
 * @param {string[]} words
 * @returns {import("../../apps/page/web/data/types.js").PlanSummary[]} By id.
 */
export function makeReport(run, ...words) {
  stowage("optimize", ...words, "--evaluations", "24", "-o", run);
  stowage("report", run, "-o", `${run}.html`);
  return JSON.parse(read(`${run}/run.json`)).plans;
}

/** @type {(test: TestContext, run: string, options?: BrowserContextOptions & {hash?: string}) => Promise<Page>} */
export async function open(test, run, { hash = "", ...options } = {}) {
  const { page, faults } = await visit(
    browser,
    pathToFileURL(join(scratch, `${run}.html`)).href + hash,
    options,
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await settled(page);
  return page;
}

/** @param {Page} page */
export const selectedId = async (page) => Number((await page.innerText("#verdict")).split(" ")[1]);

/** Playwright does not hear of Firefox's downloads. A file is empty, beside a .part, until it is whole. */
async function takeDownload() {
  for (let tries = 0; tries < 1200; tries++) {
    const [path, ...others] = readdirSync(downloads).map((name) => join(downloads, name));
    if (
      path &&
      others.length === 0 &&
      !path.endsWith(".part") &&
      statSync(path, { throwIfNoEntry: false })?.size
    ) {
      const text = readFileSync(path, "utf8");
      rmSync(path);
      return text;
    }
    await setTimeout(50);
  }
  throw new Error("no file was downloaded");
}

/** @type {(page: Page, label: string | RegExp) => Promise<string>} Presses a button, and returns the file. */
export async function downloaded(page, label) {
  const press = () => page.getByRole("button", { name: label }).click();
  if (isFirefox) return press().then(takeDownload);
  const [file] = await Promise.all([page.waitForEvent("download"), press()]);
  return readFileSync(await file.path(), "utf8");
}

/** @type {(page: Page, id: number) => Promise<void>} Selects a plan by the keyboard, along the front. */
export async function stepTo(page, id) {
  await page.locator("#front .chart").evaluate((chart, wanted) => {
    const isThere = () => document.querySelector("#verdict")?.textContent.startsWith(`Plan ${wanted} `);
    for (const key of ["ArrowRight", "ArrowLeft"]) {
      for (let i = 0; i < 250 && !isThere(); i++) chart.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
  }, id);
  assert.equal(await selectedId(page), id);
}

/** @type {(page: Page, within: string) => Promise<string[][]>} */
export const rowsOf = (page, within) =>
  page
    .locator(`${within} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
