import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Opens a page. `faults` collects its errors and warnings, and its requests for anything outside `url`.
 * @param {Browser} browser
 * @param {string} url
 * @param {BrowserContextOptions} options
 */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && faults.push(`console: ${message.text()}`),
  );
  page.on("pageerror", (error) => faults.push(`thrown: ${error.stack}`));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`request: ${request.url()}`));
  await page.goto(url);
  return { page, faults };
}

/**
 * Waits until every view shows the selected plan.
 * @param {Page} page
 */
export async function settled(page) {
  await page.locator("#front svg").waitFor();
  await page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
}
