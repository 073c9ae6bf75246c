import { fill, make } from "../ui/dom.js";
import { notice } from "../ui/widgets.js";
import { report } from "../views/report.js";
import { messageOf } from "./api.js";
import { clusters, queues } from "./clusters.js";
import { jobs } from "./jobs.js";
import { loops } from "./loops.js";
import { proposals } from "./proposals.js";
/** @import { Api } from "./api.js" */

/** @typedef {{hash: string, label: string, open: () => Promise<HTMLElement>}} Tab */

/** @typedef {{has_fleet: boolean, has_loops: boolean}} Parts What the service does. */

/** @type {(api: Api, runs: string[], parts: Parts) => Tab[]} */
function tabsOf(api, runs, { has_fleet: hasFleet, has_loops: hasLoops }) {
  const views = [hasFleet && clusters, proposals, hasLoops && loops, hasFleet && jobs, hasFleet && queues];
  const fleet = async () => make("div", "stack", ...views.map((view) => view && view(api)));
  return [
    { hash: "#fleet", label: hasFleet ? "Fleet" : "Cluster", open: fleet },
    ...runs.map((name) => ({
      hash: `#run/${name}`,
      label: `Run: ${name}`,
      open: async () => report(await api.call(`console/runs/${name}`, { seconds: 300 }), `run/${name}`),
    })),
  ];
}

/**
 * Shows the fleet or a run, as the address says. A tab is made when it is first opened, and keeps its state.
 * @param {Api} api
 * @param {HTMLElement} nav
 * @param {HTMLElement} main
 * @param {string[]} runs
 * @param {Parts} parts
 */
export async function showTabs(api, nav, main, runs, parts) {
  const tabs = tabsOf(api, runs, parts);
  const links = tabs.map(({ hash, label }) => make("a", { href: hash }, label));
  /** @type {Map<Tab, HTMLElement>} */
  const opened = new Map();

  async function show() {
    const tab = tabs.find(({ hash }) => hash === location.hash.split("?")[0]) ?? tabs[0];
    links.forEach((link, i) => (link.ariaCurrent = tabs[i] === tab ? "page" : null));
    const holder = opened.get(tab) ?? make("div", "", make("p", "lead", "Loading…"));
    fill(main, holder);
    if (opened.has(tab)) return;
    opened.set(tab, holder);
    try {
      fill(holder, await tab.open());
    } catch (error) {
      opened.delete(tab);
      fill(holder, notice(`${tab.label} could not be loaded: ${messageOf(error)}`));
    }
  }
  fill(nav, ...links);
  addEventListener("hashchange", show);
  await show();
}
