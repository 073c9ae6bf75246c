import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { settled, visit } from "./browser.js";
import {
  attempt,
  browser,
  command,
  downloaded,
  example,
  makeReport,
  rowsOf,
  scratch,
  stowage,
  write,
} from "./fixture.js";
/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

const [operator, client] = ["o".repeat(32), "c".repeat(32)];
write("tokens", `${operator} operator\n${client} client\n`);
makeReport("example", example);
let databases = 0;

/**
 * Starts a service with two clusters, each of which has a dead node and so gets a plan for its recovery.
 * @param {TestContext} t
 * @param {string[]} options
 */
async function serve(t, ...options) {
  const words = [
    "serve",
    "--db",
    `${databases++}.db`,
    "--listen",
    "127.0.0.1:0",
    "--upkeep-interval",
    "1s",
    ...options,
  ];
  const service = spawn(command, [...words, "--stale-after", "10m"], {
    cwd: scratch,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(service, "exit");
  const stop = () => (service.kill(), ended);
  t.after(stop);
  const [line] = await Promise.race([once(service.stdout, "data"), ended]);
  const url = `${/http:\S+/.exec(`${line}`)?.[0]}/`;

  /** @type {(method: string, path: string, body?: string) => Promise<Record<string, unknown>>} */
  async function call(method, path, body) {
    const headers = { Authorization: `Bearer ${operator}`, "Content-Type": "application/json" };
    const response = await fetch(url + path, { method, headers, body });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }
  for (const name of ["east", "west"])
    await call("PUT", `v1/clusters/${name}/state`, readFileSync(example, "utf8"));
  const { page, faults } = await visit(browser, url);
  t.after(() => page.close());
  return { url, call, stop, page, faults };
}

/** @type {(page: Page, token: string) => Promise<void>} */
async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

/** @type {(page: Page, cluster: string, label: string, sure?: boolean) => Promise<string>} The plan's id. */
async function decide(page, cluster, label, sure = true) {
  const proposal = page.locator(".proposal", { hasText: `recovery of ${cluster}` });
  const id = (await proposal.getAttribute("id"))?.split("-")[1] ?? "";
  page.once("dialog", (dialog) => (sure ? dialog.accept() : dialog.dismiss()));
  await proposal.getByRole("button", { name: label }).click();
  return id;
}

test("an operator approves one plan and rejects another, and the token is in no URL", async (t) => {
  const { page, faults, call } = await serve(t, "--tokens", "tokens");
  page.on("request", (request) => request.url().includes(operator) && faults.push(request.url()));
  await signIn(page, operator);
  await decide(page, "west", "Approve", false);

  const approved = await decide(page, "east", "Approve");
  await page.getByText(`Plan ${approved} is approved.`).waitFor();
  assert.equal((await call("GET", `v1/plans/${approved}`)).state, "approved");
  const rejected = await decide(page, "west", "Reject");
  await page.getByText(`Plan ${rejected} is rejected.`).waitFor();
  assert.equal((await call("GET", `v1/plans/${rejected}`)).state, "rejected");
  assert.deepEqual((await call("GET", "v1/clusters/west/work")).work, []);

  await page.locator("#proposals select").selectOption("Rejected");
  await page.locator(`#proposal-${rejected} .badge`, { hasText: "rejected" }).waitFor();
  assert.deepEqual(faults, []);
});

test("a plan says what goes down, and which moves stop first", async (t) => {
  const { page } = await serve(t);
  const proposal = page.locator(".proposal").first();
  assert.match(await proposal.innerText(), /No workload goes down\.[^]*Stops first/);
});

test("data needs a token, and a client's cannot approve", async (t) => {
  const { page, url, call } = await serve(t, "--tokens", "tokens", "--run", "hidden=example");
  for (const path of ["console/runs", "console/runs/hidden"])
    assert.equal((await fetch(url + path)).status, 401);
  const front = await fetch(url);
  assert.equal(front.headers.get("Content-Security-Policy"), "frame-ancestors 'none'");
  assert.doesNotMatch(await front.text(), /"hidden"\s*\]|plan-0/);

  await signIn(page, "wrong");
  await page.getByText("Not signed in").waitFor();
  await signIn(page, client);
  const id = await decide(page, "east", "Approve");
  await page.getByText(`Could not approve plan ${id}`).waitFor();
  assert.equal((await call("GET", `v1/plans/${id}`)).state, "waiting");
});

test("it shows each run beside the clusters, queues and jobs", async (t) => {
  write("queues.yaml", "queues:\n  - {name: web, capacity: 70%}\n  - {name: batch, capacity: 30%}\n");
  const { page, faults, call, stop } = await serve(
    t,
    "--run",
    "example/",
    "--run",
    "again=example",
    "--config",
    "queues.yaml",
  );
  await call(
    "POST",
    "v1/jobs",
    JSON.stringify({ name: "render", image: "busybox", cpu: "100m", queue: "batch" }),
  );
  await page.locator("#jobs td", { hasText: "render" }).first().waitFor();
  // Their rank depends on whether the job has been dispatched yet.
  assert.deepEqual((await rowsOf(page, "#clusters")).map((row) => [row[0], row[3]]).sort(), [
    ["east", "9"],
    ["west", "9"],
  ]);
  await page
    .locator("#queues tr", { hasText: /east.*batch.*30%/ })
    .first()
    .waitFor();

  assert.deepEqual(await page.locator("nav a").allInnerTexts(), ["Fleet", "Run: again", "Run: example"]);
  await page.getByRole("link", { name: "Run: again" }).click();
  await settled(page);
  assert.equal(await downloaded(page, /^Download/), stowage("choose", "example", "-o", "-"));
  assert.deepEqual(faults, []);

  await page.getByRole("link", { name: "Fleet" }).click();
  await stop();
  await page.locator("#clusters").getByText("could not be brought up to date").waitFor();
});

test("a bad --run stops the service from starting", () => {
  /** @type {[string[], RegExp][]} */
  const cases = [
    [["--run", "nowhere"], /nowhere/],
    [["--run", "a b=example"], /needs a name/],
    [["--run", "a="], /names no folder/],
    [["--run", "example", "--run", "./example"], /earlier run/],
  ];
  for (const [words, complaint] of cases) {
    const { status, stderr } = attempt("serve", "--db", "unused.db", "--listen", "127.0.0.1:0", ...words);
    assert.equal(status, 2);
    assert.match(stderr, complaint);
  }
});

test("it shows a loop's rounds, and pauses and resumes it", async (t) => {
  const { page, faults, call } = await serve(t, "--consolidate");
  const loop = page.locator("#loops .proposal", { hasText: "east" });
  await loop.getByRole("button", { name: "Pause" }).click();
  await page.locator("#loops td", { hasText: "by an operator" }).waitFor();
  assert.match(
    JSON.stringify(await call("GET", "v1/loops")),
    /"cluster":"east","moves_in_a_day":0,"paused":true/,
  );
  await loop.getByRole("button", { name: "Resume" }).click();
  await loop.locator(".badge", { hasText: "running" }).waitFor();
  assert.deepEqual(faults, []);
});
