import { sum } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { card, legend } from "../ui/widgets.js";
import { counted, percent, whole } from "../ui/wording.js";
import { bar } from "./price_bars.js";
/** @import { Run } from "../data/run.js" */
/** @import { Costs, Share, Summary } from "../data/types.js" */

const parts = /** @type {const} */ (["used", "unused", "idle"]);
const totalOf = (/** @type {Share} */ share) => share.used + share.unused + share.idle;

/** @type {(bill: NonNullable<Costs["bill"]>, summary: Summary) => HTMLElement[]} */
function contentOf({ by, shares, unmeasured }, summary) {
  const all = d3.sum(shares, totalOf);
  const largest = d3.max(shares, totalOf);
  const pages = pagedTable(
    [`By ${by}`, "", "#Pods", "#Used", "#Unused", "#Idle", "#Total", "#Share"],
    8,
    "Nobody pays.",
  );
  pages.show(shares.length, (i) => {
    const share = shares[i];
    return [
      share.name,
      make("span", "stacked", ...parts.map((part) => bar(part, share[part] / largest))),
      whole(share.pods),
      ...[...parts.map((part) => share[part]), totalOf(share)].map((amount) => sum(amount, summary, all)),
      percent(all > 0 ? totalOf(share) / all : 0, 0),
    ];
  });
  const keys = legend([
    ["bar used", "Used"],
    ["bar unused", "Unused: requested, but not used"],
    ["bar idle", "Idle: its part of what nobody requests"],
  ]);
  const note = make(
    "p",
    "note",
    unmeasured > 0 &&
      `There is no usage of ${counted(unmeasured, "pod")}, so all that those request counts as used. `,
    make("code", "", "optimize --cost-by LABEL"),
    " splits the bill by a label, such as team.",
  );
  return [pages.element, keys, note];
}

/**
 * Today's price, split between those who run on the nodes. A run of release 0.1 gets no card.
 * @param {Run} run
 */
export function bill(run) {
  const { summary } = run;
  if (!summary.has_bill) return null;
  const body = make("div", { "aria-busy": "true" });
  run.costs().then((costs) => {
    if (costs.bill) fill(body, ...contentOf(costs.bill, summary));
    body.ariaBusy = "false";
  });
  const lead = `The price of today's nodes, ${summary.relative_prices ? "in relative units" : "for a month"}.`;
  return card({ id: "bill", title: "Who pays", lead }, body);
}
