// Brings what is shown into line with a new drawing, and touches only what differs. The reader's focus, selection
// and scroll thus outlast a refresh.
//
// An element is known again by its `data-key`, or else by its place among those of its tag. One with `data-still`
// keeps its first content. Handlers must be set as `onclick`, so that they can be renewed.

/** @param {Node[]} nodes */
function keysOf(nodes) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return nodes.map((node) => {
    const name = `${node.nodeName} ${node instanceof HTMLElement ? (node.dataset.key ?? "") : ""}`;
    const earlier = counts.get(name) ?? 0;
    counts.set(name, earlier + 1);
    return `${earlier} ${name}`;
  });
}

/** @type {(shown: Node, drawn: Node) => void} */
function update(shown, drawn) {
  if (!(shown instanceof HTMLElement && drawn instanceof HTMLElement)) {
    if (shown.nodeValue !== drawn.nodeValue) shown.nodeValue = drawn.nodeValue;
    return;
  }
  if ("still" in shown.dataset) return;
  for (const name of new Set([...shown.getAttributeNames(), ...drawn.getAttributeNames()])) {
    const value = drawn.getAttribute(name);
    // Whether a fold is open is the reader's choice.
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  shown.onclick = drawn.onclick;
  patch(shown, drawn);
}

/**
 * Gives `shown` the children of `drawn`, which is used up.
 * @param {HTMLElement} shown
 * @param {HTMLElement} drawn
 */
export function patch(shown, drawn) {
  const [old, fresh] = [[...shown.childNodes], [...drawn.childNodes]];
  const keys = keysOf(fresh);
  const wanted = new Set(keys);
  const kept = new Map(keysOf(old).map((key, i) => [key, old[i]]));
  for (const [key, node] of kept) if (!wanted.has(key)) node.remove();
  let next = shown.firstChild;
  fresh.forEach((node, i) => {
    const match = kept.get(keys[i]);
    if (match) update(match, node);
    if (match === next) next = match.nextSibling;
    else shown.insertBefore(match ?? node, next);
  });
}
