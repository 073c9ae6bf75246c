// All elements are made here or by D3, and text only ever goes in as text nodes.

/** @typedef {Node | string | null | false} Child Null and false are left out. */

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== null && child !== false);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes Or only its classes.
 * @param {Child[]} children
 */
export function make(tag, attributes = "", ...children) {
  const element = document.createElement(tag);
  const pairs = typeof attributes === "string" ? (attributes ? { class: attributes } : {}) : attributes;
  for (const [name, value] of Object.entries(pairs)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

/**
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Calls `draw` once the element is laid out, and whenever its width changes or it is shown again.
 * @param {Element} element
 * @param {(width: number) => void} draw
 */
export function onWidth(element, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    // Drawing changes the height, which must not happen while sizes are being reported.
    requestAnimationFrame(() => width > 0 && draw(width));
  }).observe(element);
}
