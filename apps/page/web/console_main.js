import { Api, messageOf } from "./console/api.js";
import { presence, roleOf } from "./console/presence.js";
import { signIn } from "./console/sign_in.js";
import { showTabs } from "./console/tabs.js";
import { fill, make } from "./ui/dom.js";
import { masthead } from "./ui/masthead.js";
import { notice } from "./ui/widgets.js";

/** @type {{needs_token: boolean, has_fleet: boolean, has_loops: boolean}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const [nav, role, main] = [make("nav", { "aria-label": "Pages" }), make("div", { id: "role" }), make("main")];
document.body.append(masthead(nav, role), main);

/** @param {Api} api */
async function enter(api) {
  await api.learnRole();
  /** @type {{runs: string[]}} */
  const { runs } = await api.call("console/runs");
  // A second press of the button may have been answered first.
  if (role.hasChildNodes()) return;
  fill(role, ...roleOf(api));
  document.body.append(presence(api));
  await showTabs(api, nav, main, runs, data);
}

if (data.needs_token) fill(main, signIn(enter));
else
  enter(new Api("")).catch((error) =>
    fill(main, notice(`Reload the page to try again: ${messageOf(error)}.`)),
  );
