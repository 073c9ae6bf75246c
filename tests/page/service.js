// A real service, and its console in the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { visit } from "./browser.js";
import { browser, command, scratch, write } from "./fixture.js";
/** @import { TestContext } from "node:test" */
/** @import { Locator, Page } from "playwright-core" */

export const [operator, client, agent] = ["o", "c", "a"].map((letter) => letter.repeat(32));
write("tokens", `${operator} operator\n${client} client\n${agent} agent east\n`);
let databases = 0;

/**
 * Starts a service, gives it these clusters' snapshots, and opens its console.
 * @param {TestContext} t
 * @param {Record<string, string>} clusters
 * @param {string[]} options
 */
export async function serve(t, clusters, ...options) {
  const words = ["serve", "--db", `${databases++}.db`, "--listen", "127.0.0.1:0", "--upkeep-interval", "1s"];
  const service = spawn(command, [...words, "--stale-after", "10m", ...options], {
    cwd: scratch,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(service, "exit");
  t.after(() => (service.kill("SIGKILL"), ended));
  const [line] = await Promise.race([once(service.stdout, "data"), ended]);
  const url = `${/http:\S+/.exec(`${line}`)?.[0]}/`;

  /** @type {(method: string, path: string, body?: string | object) => Promise<Record<string, unknown>>} */
  async function call(method, path, body) {
    const headers = {
      Authorization: `Bearer ${operator}`,
      "Content-Type": "application/json",
      Connection: "close",
    };
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(url + path, { method, headers, body: text });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }
  for (const [name, snapshot] of Object.entries(clusters))
    await call("PUT", `v1/clusters/${name}/state`, snapshot);
  const { page, faults } = await visit(browser, url);
  t.after(() => page.close());
  return { url, call, service, page, faults };
}

/** @type {(page: Page, token: string) => Promise<void>} */
export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

/**
 * Waits until the element is shown. The views are prompted meanwhile, as by a return to the tab, which spares
 * waiting for their turn.
 * @param {Locator} element
 */
export async function shown(element) {
  for (let pause = 250; pause < 1500 && !(await element.isVisible()); pause += 250) {
    await element.page().evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await element.waitFor({ timeout: pause }).catch(() => {});
  }
  await element.waitFor({ timeout: 120_000 });
  return element;
}

/**
 * Presses a button that asks for confirmation.
 * @param {Locator} within
 * @param {string} name
 * @param {() => Promise<unknown>} meanwhile Confirms unless it gives false.
 */
export async function confirmed(within, name, meanwhile = async () => true) {
  const asked = within.page().waitForEvent("dialog");
  const answered = asked.then(async (dialog) =>
    (await meanwhile()) === false ? dialog.dismiss() : dialog.accept(),
  );
  await Promise.all([answered, within.getByRole("button", { name, exact: true }).click()]);
}

/** @type {(page: Page, cluster: string) => Promise<{plan: Locator, id: string}>} */
export async function recoveryOf(page, cluster) {
  const entry = await shown(page.locator(".proposal", { hasText: `recovery of ${cluster}` }).first());
  const id = (await entry.getAttribute("data-key")) ?? "";
  return { plan: page.locator(`#proposal-${id}`), id };
}
