import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { settled } from "./browser.js";
import { attempt, downloaded, example, makeReport, ordinary, rowsOf, stowage, write } from "./fixture.js";
import { agent, client, confirmed, operator, recoveryOf, serve, shown, signIn } from "./service.js";

makeReport("example", example);

/** It has a dead node, and so gets a plan for its recovery. */
const east = readFileSync(example, "utf8");
const [one, two] = [{ east }, { east, west: east }];

test("an operator approves, withdraws and rejects, and the token is in no URL", async (t) => {
  const { page, faults, call } = await serve(t, one, "--tokens", "tokens");
  page.on("request", (request) => request.url().includes(operator) && faults.push(request.url()));
  await signIn(page, operator);
  await page.getByText("Signed in as an operator").waitFor();
  const { plan, id } = await recoveryOf(page, "east");
  assert.match(
    await plan.innerText(),
    /small-5 is fatal \(not Ready\)[^]*shop\/queue-0 stays on small-5[^]*No workload goes down\.[^]*Stops first/,
  );
  await confirmed(plan, "Approve", async () => false);
  assert.deepEqual((await call("GET", "v1/clusters/east/work")).work, []);

  for (const [label, result, state] of [
    ["Approve", "You approved", "approved"],
    ["Withdraw approval", "You withdrew the approval of", "waiting"],
    ["Reject", "You rejected", "rejected"],
  ]) {
    await confirmed(plan, label);
    await plan.getByText(`${result} plan ${id}.`).waitFor();
    await plan.locator(".badge", { hasText: state }).waitFor();
    assert.equal((await call("GET", `v1/plans/${id}`)).state, state);
  }
  await plan.locator(".result:focus").waitFor();
  assert.deepEqual(faults, []);
});

test("a decision yields to another operator's, and to a change in the cluster", async (t) => {
  const { page, call } = await serve(t, one);
  const { plan, id } = await recoveryOf(page, "east");
  await confirmed(plan, "Reject", () => call("POST", `v1/plans/${id}/approve`));
  await plan.getByText(/Could not reject plan \d+: it has changed .* it has been approved/).waitFor();
  await plan.locator(".badge", { hasText: "approved" }).waitFor();

  await confirmed(plan, "Withdraw approval");
  await plan.getByText(`You withdrew the approval of plan ${id}.`).waitFor();
  await call("POST", `v1/plans/${id}/approve`);
  await plan.getByText("Another operator has since approved it.").waitFor();
  await confirmed(plan, "Withdraw approval");
  const mended = east.replace("status: Unknown", 'status: "True"');
  await confirmed(plan, "Approve", () => call("PUT", "v1/clusters/east/state", mended));
  await plan.getByText(/Could not approve .* obsolete, as small-5 is no longer fatal/).waitFor();
  await plan.locator(".badge", { hasText: "obsolete" }).waitFor();
});

test("data needs a token, and a client's cannot approve", async (t) => {
  const { page, url } = await serve(t, one, "--tokens", "tokens", "--run", "hidden=example");
  for (const path of [
    "console/runs",
    "console/runs/hidden",
    "v1/latest/jobs",
    "v1/latest/plans",
    "v1/jobs/1/request",
  ])
    assert.equal((await fetch(url + path)).status, 401);
  const asClient = { method: "POST", headers: { Authorization: `Bearer ${client}` } };
  assert.equal((await fetch(`${url}v1/plans/1/withdraw`, asClient)).status, 403);
  const front = await fetch(url);
  assert.equal(front.headers.get("Content-Security-Policy"), "frame-ancestors 'none'");
  assert.doesNotMatch(await front.text(), /"hidden"\s*\]|plan-0/);

  for (const [token, complaint] of [
    ["wrong", "does not know that token"],
    [agent, "That token is an agent's"],
    ["“quoted”", "does not know that token"],
  ]) {
    await signIn(page, token);
    await page.getByText(complaint).waitFor();
  }
  await signIn(page, client);
  await page.getByText("Signed in as a client").waitFor();
  const { plan } = await recoveryOf(page, "east");
  assert.equal(await plan.getByRole("button", { name: /Approve|Reject/ }).count(), 0);
});

test("an empty console says how to add a cluster, and then shows its health", async (t) => {
  const { page, url, call, faults } = await serve(t, {});
  const line = await page.locator("#clusters code").innerText();
  assert.equal(line, `stowage agent --cluster east --server ${url.slice(0, -1)}`);
  await call("PUT", "v1/clusters/east/state", east);
  await shown(page.locator("#clusters").getByText("small-5 is fatal (not Ready)"));
  const [[name, grade, ...figures], [causes]] = await rowsOf(page, "#clusters");
  assert.deepEqual([name, grade.trim(), figures[3]], ["east", "warning", "9"]);
  const { clusters } = /** @type {{clusters: Record<string, number>[]}} */ (await call("GET", "v1/clusters"));
  assert.deepEqual(
    figures.slice(0, 3),
    ["health", "room", "load"].map((key) => `${Math.round(100 * clusters[0][key])}%`),
  );
  assert.match(causes, /small-4 has a warning \(KernelDeadlock\)/);
  assert.deepEqual(faults, []);
});

test("jobs are searched, opened and cancelled, and a refresh keeps the reader's place", async (t) => {
  const { page, call, faults } = await serve(t, one, "--batch-threshold", "0", "--retry-interval", "1h");
  /** @type {(name: string, cpu: string) => Promise<unknown>} */
  const submit = (name, cpu) =>
    call("POST", "v1/jobs", { name, image: "<b>busybox</b>", cpu, memory: "1Gi" });
  await submit("render", "100m");
  await call("GET", "v1/jobs/1?wait=60&unless=queued");
  await call("POST", "v1/clusters/east/work/1", {
    state: "failed",
    parts: [{ job: 1, state: "failed", exit_code: 3 }],
  });
  await submit("giant", "9");
  await shown(page.locator("#jobs td", { hasText: "room for 0 of 1" }));
  assert.deepEqual(
    (await rowsOf(page, "#jobs")).map((row) => [row[1], row[2], row[6]]),
    [
      ["giant", "pending", ""],
      ["render", "failed", "3"],
    ],
  );

  await page.getByLabel("Search the jobs").fill("GIA");
  await page.getByRole("button", { name: "render" }).waitFor({ state: "detached" });
  await page.locator("#jobs select").selectOption("Unfinished");
  await page.getByRole("button", { name: "giant" }).click();
  const details = page.locator("#jobs .below");
  await details.getByText("<b>busybox</b>").waitFor();
  await recoveryOf(page, "east");
  await details.getByRole("button", { name: "Cancel job" }).focus();
  await details.getByText("1 replica of 9 cores").evaluate((text) => getSelection()?.selectAllChildren(text));
  const place = () =>
    page.evaluate(() => [scrollY, `${getSelection()}`, document.activeElement?.textContent]);
  const before = await place();
  assert.ok(Number(before[0]) > 0);
  assert.deepEqual(before.slice(1), ["1 replica of 9 cores, 1 GiB memory", "Cancel job"]);
  await submit("giant-too", "9");
  await shown(page.getByRole("button", { name: "giant-too" }));
  assert.deepEqual(await place(), before);

  await confirmed(details, "Cancel job");
  await details.getByText("You cancelled job 2.").waitFor();
  await page.locator("#jobs .badge", { hasText: "cancelled" }).waitFor();
  assert.equal((await call("GET", "v1/jobs/2")).state, "cancelled");
  assert.deepEqual(faults, []);
});

test("a service that hangs or stops is announced", async (t) => {
  const { page, service } = await serve(t, {});
  const banner = page.locator("#presence");
  await page.locator("#clusters code").waitFor();
  service.kill("SIGSTOP");
  await banner.getByText("gave no answer").waitFor();
  service.kill("SIGCONT");
  await banner.waitFor({ state: "hidden" });
  service.kill("SIGKILL");
  await banner.getByText("cannot be reached").waitFor();
});

test("it shows each run beside the clusters and their queues", async (t) => {
  write("queues.yaml", "queues:\n  - {name: web, capacity: 70%}\n  - {name: batch, capacity: 30%}\n");
  const { page, faults } = await serve(
    t,
    two,
    "--run",
    "example/",
    "--run",
    "again=example",
    "--config",
    "queues.yaml",
  );
  await shown(page.locator("#queues tr", { hasText: /west.*batch.*30%/ }).first());

  assert.deepEqual(await page.locator("nav a").allInnerTexts(), ["Fleet", "Run: again", "Run: example"]);
  await page.getByRole("link", { name: "Run: again" }).click();
  await settled(page);
  assert.equal(await downloaded(page, /^Download/), stowage("choose", "example", "-o", "-"));
  assert.deepEqual(faults, []);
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

test("it shows a loop's rounds and savings, and pauses and resumes it", async (t) => {
  const { page, faults, call } = await serve(t, { east: readFileSync(ordinary, "utf8") }, "--consolidate");
  const loop = page.locator("#loops .proposal", { hasText: "east" });
  await shown(loop.getByText("Saving on offer"));
  const { rounds } = /** @type {{rounds: Record<string, number>[]}} */ (
    await call("GET", "v1/rounds?with_plan=true")
  );
  const [{ plan, promised, price }] = rounds;
  assert.match(
    await loop.innerText(),
    new RegExp(`Price\\s+${price} in relative[^]*on offer\\s+${promised} in`),
  );
  await call("POST", `v1/plans/${plan}/approve`);
  await call("POST", "v1/clusters/east/work/1", { state: "started" });
  await call("POST", "v1/clusters/east/work/1", { state: "succeeded", effects: { moves: 2 } });
  await shown(loop.getByText(`of ${promised} promised by 1 plan`));

  await loop.getByRole("button", { name: "Pause" }).click();
  await loop.getByText("You paused the loop of east.").waitFor();
  await loop.locator(".badge", { hasText: "paused" }).waitFor();
  assert.match(
    JSON.stringify(await call("GET", "v1/loops")),
    /"cluster":"east","moves_in_a_day":2,"paused":true/,
  );
  await loop.getByRole("button", { name: "Resume" }).click();
  await loop.locator(".badge", { hasText: "running" }).waitFor();
  assert.deepEqual(faults, []);
});
