import { commandLine } from "../data/commands.js";
import { Run } from "../data/run.js";
import { Selection } from "../data/selection.js";
import { make } from "../ui/dom.js";
import { copyable, notice } from "../ui/widgets.js";
import { counted, ranges } from "../ui/wording.js";
import { bill } from "./bill.js";
import { blockers } from "./blockers.js";
import { compare } from "./compare.js";
import { controls } from "./controls.js";
import { forecast } from "./forecast.js";
import { headline } from "./headline.js";
import { ladder } from "./ladder.js";
import { losses } from "./losses.js";
import { nodes } from "./nodes.js";
import { parallel } from "./parallel.js";
import { rightSizing, whatIf } from "./right_sizing.js";
import { scatter } from "./scatter.js";
import { search } from "./search.js";
import { sharing } from "./sharing.js";
import { waves } from "./waves.js";
/** @import { ReportData, Summary } from "../data/types.js" */

/** @param {Run} run */
function omissions(run) {
  const ids = run.front.map(({ id }) => id).filter((id) => !run.hasDetails(id));
  if (ids.length === 0) return null;
  const text =
    `To keep this page small, the moves and node loads of ${counted(ids.length, "plan")} are left out: ` +
    `${ranges(ids)}. They can still be chosen and compared. This writes plan N, and a larger --max-kb keeps more:`;
  const command = commandLine("choose", run.summary, ["--id", "N", "-o", "plan.json"]);
  return make("div", { id: "omissions" }, notice(make("p", "", text), copyable(make("code", "", command))));
}

/** @param {Summary} summary */
function footer({ fingerprint, relative_prices: relative, health_is_a_prior: prior }) {
  return make(
    "footer",
    "",
    `Snapshot ${fingerprint}. `,
    relative
      ? "Prices are in relative units, as no node has a price. "
      : "Prices are for a month of 730 hours, in the currency of the input. ",
    prior && "Health comes from the default weights, which are a prior and were not fitted to this cluster. ",
    "The greedy methods are reimplemented under the same rules. Drawn with D3, whose licence is in this page's source.",
  );
}

/**
 * The whole page of a run.
 * @param {ReportData} data
 * @param {string} [tab] The place in the address at which a console shows it.
 */
export function report(data, tab) {
  const run = new Run(data);
  const selection = new Selection(run.summary);
  const faults = sharing(run, selection, tab);
  const views = [
    scatter,
    parallel,
    ladder,
    rightSizing,
    bill,
    nodes,
    forecast,
    waves,
    losses,
    blockers,
    compare,
  ].map((view) => view(run, selection));
  return make(
    "div",
    "report",
    faults,
    whatIf(run.summary),
    headline(run, selection),
    controls(run, selection),
    make("div", "stack", omissions(run), ...views, search(run.summary), footer(run.summary)),
  );
}
