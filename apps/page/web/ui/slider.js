/** In pixels. */
const slack = 8;

/**
 * Calls `act` when a slider is moved. A browser moves one as soon as a finger lands on it, even to scroll. So a
 * finger's value is held back until it slides sideways, or lifts where it landed.
 * @param {HTMLInputElement} slider
 * @param {() => void} act
 */
export function onSlide(slider, act) {
  /** @type {{x: number, y: number, from: string, to: string} | null} */
  let touch = null;

  function accept() {
    const to = touch?.to ?? slider.value;
    touch = null;
    if (to === slider.value) return;
    slider.value = to;
    act();
  }

  slider.addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
    touch = pointerType === "touch" ? { x, y, from: slider.value, to: slider.value } : null;
  });
  slider.addEventListener("input", () => {
    if (!touch) return act();
    touch.to = slider.value;
    slider.value = touch.from;
    return undefined;
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (touch && Math.abs(clientX - touch.x) > Math.max(slack, Math.abs(clientY - touch.y))) accept();
  });
  slider.addEventListener(
    "pointerup",
    ({ clientY }) => touch && Math.abs(clientY - touch.y) <= slack && accept(),
  );
  // A scroll cancels the pointer, but the slider hears of the finger until it lifts.
  for (const end of ["touchend", "touchcancel"]) slider.addEventListener(end, () => (touch = null));
}
