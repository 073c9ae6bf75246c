import { make } from "../ui/dom.js";
import { messageOf, statusOf } from "./api.js";

/**
 * A button for a live view.
 * @param {string} label
 * @param {() => void} act
 * @param {Record<string, string>} attributes
 */
export function action(label, act, attributes = {}) {
  const element = make("button", { type: "button", "data-key": label, ...attributes }, label);
  element.onclick = act;
  return element;
}

/** What came of the reader's last action on each of a view's records, to be shown beside its buttons. */
export class Results {
  /** @type {Map<string, {text: string, tone: string}>} */
  #said = new Map();
  #view;

  /** @param {() => {refresh: () => Promise<void>, redraw: () => void}} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * @param {string} subject Such as "plan 3".
   * @param {string} since What has happened since the action, if that was done.
   */
  lineFor(subject, since = "") {
    const { text = "", tone = "" } = this.#said.get(subject) ?? {};
    const attributes = { class: `result ${tone}`, role: "status", tabindex: "-1", "data-key": "result" };
    return make(
      "p",
      { ...attributes, id: `result-${encodeURIComponent(subject)}` },
      since && text && !tone ? `${text} ${since}` : text,
    );
  }

  /**
   * @param {string} subject
   * @param {string} verb
   * @param {() => Promise<string>} act Says what it has done.
   */
  async attempt(subject, verb, act) {
    /** @type {(text: string, tone: string) => void} */
    const say = (text, tone) => {
      this.#said.set(subject, { text, tone });
      this.#view().redraw();
    };
    say("Waiting for the service…", "");
    try {
      say(await act(), "");
    } catch (error) {
      // A proxy's or a failing disk's refusal does not say that nothing was done.
      const isRefused = statusOf(error) >= 400 && statusOf(error) < 500;
      const lead = isRefused
        ? `Could not ${verb} ${subject}`
        : `Asked to ${verb} ${subject}, with no known result`;
      const message = messageOf(error);
      const cause = message.startsWith(`${subject} `) ? `it${message.slice(subject.length)}` : message;
      say(`${lead}: ${cause}.`, "bad");
    }
    await this.#view().refresh();
    // The button has gone with the state that it was for.
    if (document.activeElement === document.body)
      document.getElementById(this.lineFor(subject).id)?.focus({ preventScroll: true });
  }
}
