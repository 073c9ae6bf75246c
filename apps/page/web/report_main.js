import { make } from "./ui/dom.js";
import { masthead } from "./ui/masthead.js";
import { report } from "./views/report.js";

const sections = {
  front: "Trade-offs",
  nodes: "Nodes",
  load: "Load",
  waves: "Waves",
  blockers: "Blockers",
  compare: "Compare",
  search: "Search",
};

/** @type {import("./data/types.js").ReportData} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
document.title = `Stowage: ${data.summary.folder}`;
const links = Object.entries(sections).map(([id, label]) => make("a", { href: `#${id}` }, label));
document.body.append(
  masthead(make("nav", { "aria-label": "Sections" }, ...links)),
  make("main", "", report(data)),
);
