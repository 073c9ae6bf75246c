/** In milliseconds. A hidden tab has no frames, and must still get its work done. */
const longestWait = 100;

let lastTurn = Promise.resolve();

/** @returns {Promise<void>} */
const afterFrame = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, longestWait);
  });

/** Resolves in a frame that no other heavy work has, so that input is heard and shown between them. */
export function ownTurn() {
  lastTurn = lastTurn.then(afterFrame);
  return lastTurn;
}
