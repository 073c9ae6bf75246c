import { Api, messageOf } from "./console/api.js";
import { signIn } from "./console/sign_in.js";
import { showTabs } from "./console/tabs.js";
import { fill, make } from "./ui/dom.js";
import { masthead } from "./ui/masthead.js";
import { notice } from "./ui/widgets.js";

/** @type {{needs_token: boolean, has_fleet: boolean, has_loops: boolean}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const [nav, main] = [make("nav", { "aria-label": "Pages" }), make("main")];
document.body.append(masthead(nav), main);

const enter = async (/** @type {string} */ token) => showTabs(new Api(token), nav, main, data);
if (data.needs_token) fill(main, signIn(enter));
else enter("").catch((error) => fill(main, notice(`The service could not be reached: ${messageOf(error)}`)));
