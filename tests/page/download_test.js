import assert from "node:assert/strict";
import { test } from "node:test";
import { catalog, looseCluster, oversizedCluster } from "./clusters.js";
import {
  csvExample,
  downloaded,
  example,
  makeReport,
  open,
  ordinary,
  stepTo,
  stowage,
  write,
} from "./fixture.js";

write("loose.json", looseCluster());
write("oversized.json", oversizedCluster());
write("catalog.csv", catalog);

const cases = {
  example: [example, "--allow", "cleanup,sole-replica"],
  production: [ordinary, "--profile", "production"],
  outages: [ordinary, "--allow", "sole-replica,empty-dir", "--survive", "zone"],
  tables: [csvExample],
  loose: ["loose.json"],
  bought: ["oversized.json", "--catalog", "catalog.csv"],
};

for (const [run, [snapshot, ...options]] of Object.entries(cases)) {
  const plans = makeReport(run, snapshot, ...options);

  test(`a download has the bytes that the command writes, and verifies, on ${run}`, async (t) => {
    const page = await open(t, run);
    const stride = Math.ceil(plans.length / 8);
    for (const { id } of plans.filter((plan) => plan.id === 1 || plan.id % stride === 0)) {
      await stepTo(page, id);
      const file = await downloaded(page, /^Download/);
      assert.equal(file, stowage("choose", run, "--id", `${id}`, "-o", "-"));
      write("downloaded.json", file);
      stowage("verify", snapshot, "--plan", "downloaded.json");
    }
  });
}
