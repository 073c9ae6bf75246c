import { ownTurn } from "./data/turns.js";
import { place } from "./ui/address.js";
import { make } from "./ui/dom.js";
import { masthead } from "./ui/masthead.js";
import { report } from "./views/report.js";

const sections = {
  front: "Trade-offs",
  ladder: "Savings",
  bill: "Who pays",
  nodes: "Nodes",
  load: "Load",
  waves: "Waves",
  losses: "Survival",
  blockers: "Blockers",
  compare: "Compare",
  search: "Method",
};

/** @type {import("./data/types.js").ReportData} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
document.title = `Stowage: ${data.summary.folder}`;
const main = make("main", "", report(data));
const links = Object.entries(sections)
  .filter(([id]) => main.querySelector(`#${id}`))
  .map(([id, label]) => make("a", { href: `#${id}` }, label));
document.body.append(masthead(make("nav", { "aria-label": "Sections" }, ...links)), main);

/** A browser finds no section in an address that also has a query. Sections shift until every view is drawn. */
async function showSection() {
  while (main.querySelector('[aria-busy="true"]')) await ownTurn();
  document.getElementById(place())?.scrollIntoView();
}
if (place() !== "") showSection();
