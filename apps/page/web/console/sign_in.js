import { make } from "../ui/dom.js";
import { card } from "../ui/widgets.js";
import { messageOf } from "./api.js";

/**
 * Asks for a token, and says why when `enter` fails with it.
 * @param {(token: string) => Promise<void>} enter
 */
export function signIn(enter) {
  // It has no name, so that not even a submitted form could put it in a URL.
  const token = make("input", {
    type: "password",
    "aria-label": "Token",
    placeholder: "Token",
    required: "",
    autocomplete: "off",
  });
  const said = make("p", { class: "remark", role: "alert" });
  const form = make("form", "", token, make("button", "primary", "Sign in"), said);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    enter(token.value.trim()).catch((error) => (said.textContent = `Not signed in: ${messageOf(error)}`));
  });
  const lead =
    "A client's token can look, and an operator's can also approve. It is forgotten when you reload.";
  return card({ id: "sign-in", title: "Sign in", lead }, form);
}
