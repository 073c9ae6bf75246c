import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import playwright from "playwright-core";
/** @import { Browser, BrowserContextOptions, BrowserType, Page } from "playwright-core" */

/** STOWAGE_BROWSER is "chromium", the default, or "firefox". */
export const isFirefox = process.env.STOWAGE_BROWSER === "firefox";

/** The options of a test that emulates a touch screen or the system's theme, which Playwright cannot in Firefox. */
export const emulates = { skip: isFirefox };

/** Playwright turns off updates and telemetry. These stop the rest of what Firefox fetches by itself. */
const offline = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
};

/** @param {string[]} names */
function programOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names.join(" or ")} is not on PATH`);
  return found;
}

/** @param {string} downloads The folder in which Firefox saves files. */
export function launch(downloads = tmpdir()) {
  if (!isFirefox) {
    const args = ["--disable-gpu", "--disable-quic"];
    return playwright.chromium.launch({ executablePath: programOnPath("chromium"), args });
  }
  // `playwright.firefox` needs Playwright's own build. This drives an ordinary one, through WebDriver BiDi.
  const { _bidiFirefox: firefox } = /** @type {{_bidiFirefox: BrowserType}} */ (
    /** @type {unknown} */ (playwright)
  );
  return firefox.launch({
    executablePath: programOnPath("firefox-esr", "firefox"),
    firefoxUserPrefs: {
      ...offline,
      "browser.download.dir": downloads,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
    },
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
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
  page.on(
    "request",
    (request) => request.url().startsWith(url.split("#")[0]) || faults.push(`request: ${request.url()}`),
  );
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
