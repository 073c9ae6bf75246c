import { make } from "../ui/dom.js";
import { card } from "../ui/widgets.js";
import { Api, messageOf, statusOf } from "./api.js";

const unknown =
  "This service does not know that token. Check that you have pasted all of it, and nothing else.";

/** @param {unknown} error */
function complaintOf(error) {
  if (statusOf(error) === 401) return unknown;
  if (statusOf(error) === 403)
    return "That token is an agent's. The console needs an operator's or a client's.";
  return `You could not be signed in: ${messageOf(error)}.`;
}

/**
 * Asks for a token, and says why when `enter` fails with it.
 * @param {(api: Api) => Promise<void>} enter
 */
export function signIn(enter) {
  // It has no name, so that not even a submitted form could put it in a URL.
  const token = make("input", {
    type: "password",
    "aria-label": "Token",
    placeholder: "Token",
    required: "",
    autofocus: "",
    autocomplete: "off",
  });
  const said = make("p", { class: "remark", role: "alert" });
  const form = make("form", "", token, make("button", "primary", "Sign in"), said);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = token.value.trim();
    // No header can carry other characters.
    const isPlain = /^[!-\xff]+$/.test(text);
    said.textContent = isPlain ? "" : unknown;
    if (isPlain) enter(new Api(text)).catch((error) => (said.textContent = complaintOf(error)));
  });
  const lead =
    "Paste the token that you were given by whoever runs this service. A client's lets you look and cancel jobs, " +
    "and an operator's also lets you decide on plans. It is forgotten when you reload.";
  return card({ id: "sign-in", title: "Sign in", lead }, form);
}
