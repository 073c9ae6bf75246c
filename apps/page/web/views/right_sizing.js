import { sum } from "../data/measures.js";
import { make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { card, notice } from "../ui/widgets.js";
import { counted, whole } from "../ui/wording.js";
/** @import { Run } from "../data/run.js" */
/** @import { Summary } from "../data/types.js" */

/**
 * "250m", "1.5" or "512Mi", as size_text in apps/reports/sizing_report.cpp.
 * @param {string} resource
 * @param {number} amount In cores or GiB.
 */
function sizeText(resource, amount = 0) {
  if (amount === 0) return "none";
  if (resource === "cpu")
    return amount < 0.9995 ? `${Math.round(1000 * amount)}m` : `${Math.round(100 * amount) / 100}`;
  return 1024 * amount < 1023.5 ? `${Math.round(1024 * amount)}Mi` : `${Math.round(10 * amount) / 10}Gi`;
}

/** @param {Summary} summary */
export function whatIf({ what_if: assumed }) {
  if (!assumed) return null;
  const words = make(
    "p",
    "",
    make("b", "", "This is a what-if."),
    ` Its plans, and the loads shown for today, assume new sizes for ${counted(assumed.workloads, "workload")}, and `,
    make("code", "", "apply"),
    " refuses them until those are live. Rolling the sizes out replaces pods, so then plan again, or apply with ",
    make("code", "", "--repair"),
    ".",
  );
  return make("div", { id: "what-if" }, notice(words));
}

/**
 * The workloads whose new sizes free most. Only a what-if has the card.
 * @param {Run} run
 */
export function rightSizing(run) {
  const { summary } = run;
  if (!summary.what_if?.ladder) return null;
  const saves = summary.relative_prices ? "#Saves" : "#Saves a month";
  const pages = pagedTable(["Workload", "#Pods", "#cpu", "#memory", saves], 8, "No size changes.");
  pages.element.ariaBusy = "true";
  run.costs().then(({ gains }) => {
    pages.show(gains.length, (i) => {
      const { workload, pods, today, advised, saving } = gains[i];
      const sizes = ["cpu", "memory"].map((resource) =>
        [...new Set([today, advised].map((size) => sizeText(resource, size[resource])))].join(" → "),
      );
      return [workload, whole(pods), ...sizes, sum(saving, summary, gains[0].saving)];
    });
    pages.element.ariaBusy = "false";
  });
  const lead = make(
    "span",
    "",
    "What each pod requests, today and as advised. A saving is an estimate. ",
    make("code", "", "stowage rightsize"),
    " gives the evidence and the patches.",
  );
  return card({ id: "sizes", title: "The workloads whose new sizes free most", lead }, pages.element);
}
