import { make } from "../ui/dom.js";
/** @import { NodeFacts } from "../data/types.js" */

/** @typedef {{load: number, released: boolean, isNew: boolean, isHot: boolean, grade: NodeFacts["grade"]}} Cell `load` is in percent, or -1. */

/** Colours by percent of load. Lightness alone orders them, so they need no sense of hue. */
function rampOf(/** @type {CSSStyleDeclaration} */ style) {
  const stops = [0, 1, 2, 3, 4].map((i) => style.getPropertyValue(`--heat-${i}`).trim());
  const ramp = d3.scale.linear().domain([0, 25, 50, 75, 100]);
  const blend = /** @type {d3.scale.Linear<string, string>} */ (/** @type {unknown} */ (ramp)).range(stops);
  return d3
    .range(101)
    .map((load) => ({ fill: blend(load), text: d3.lab(blend(load)).l > 58 ? "#10202b" : "#fff" }));
}

/** The colours of the present theme. */
export function palette() {
  const style = getComputedStyle(document.documentElement);
  const [line, ink, paper, warning, fatal, fresh, hot] = [
    "faint",
    "ink",
    "card",
    "warning-mark",
    "fatal-mark",
    "chosen",
    "hot-mark",
  ].map((name) => style.getPropertyValue(`--${name}`));
  return { ramp: rampOf(style), line, ink, paper, warning, fatal, fresh, hot, font: style.fontFamily };
}

/** @typedef {ReturnType<typeof palette>} Palette */

/**
 * A triangle for a warning and a diamond for a fatal node.
 * @type {(pen: CanvasRenderingContext2D, grade: "warning" | "fatal", x: number, y: number, r: number, colours: Palette) => void}
 */
function paintGrade(pen, grade, x, y, r, colours) {
  pen.beginPath();
  pen.moveTo(x, y - r);
  pen.lineTo(x + r, grade === "fatal" ? y : y + r);
  if (grade === "fatal") pen.lineTo(x, y + r);
  pen.lineTo(x - r, grade === "fatal" ? y : y + r);
  pen.closePath();
  pen.fillStyle = colours[grade];
  pen.strokeStyle = grade === "fatal" ? "#fff" : "#10202b";
  pen.fill();
  pen.stroke();
}

/**
 * A new node has its upper left corner folded.
 * @type {(pen: CanvasRenderingContext2D, x: number, y: number, side: number, colours: Palette) => void}
 */
function paintCorner(pen, x, y, side, colours) {
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x + side, y);
  pen.lineTo(x, y + side);
  pen.fillStyle = colours.fresh;
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, cell: Cell, x: number, y: number, size: number, colours: Palette) => void} */
function paintCell(pen, { load, released, isNew, isHot, grade }, x, y, size, colours) {
  const roomy = size >= 28;
  if (released || load < 0) {
    pen.strokeStyle = colours.line;
    pen.strokeRect(x + 0.5, y + 0.5, size - 1, size - 1);
    pen.fillStyle = colours.line;
    if (!released) pen.fillRect(x + size / 4, y + size / 2 - 0.5, size / 2, 1);
    else if (roomy) pen.fillText("off", x + size / 2, y + size / 2 + 1);
  } else {
    const { fill, text } = colours.ramp[Math.min(load, 100)];
    pen.fillStyle = fill;
    pen.fillRect(x, y, size, size);
    pen.fillStyle = text;
    if (roomy) pen.fillText(`${load}`, x + size / 2, y + size / 2 + 1);
  }
  if (isHot) {
    const height = Math.max(2, Math.round(size / 8));
    pen.fillStyle = colours.hot;
    pen.fillRect(x, y + size - height, size, height);
  }
  if (isNew) paintCorner(pen, x, y, roomy ? 15 : 0.7 * size, colours);
  if (grade === "healthy") return;
  if (roomy) paintGrade(pen, grade, x + size - 7, y + 7, 5.5, colours);
  else paintGrade(pen, grade, x + size / 2, y + size / 2, Math.max(3, size / 3), colours);
}

/**
 * Squares in rows, on a canvas: thousands of SVG elements would be too slow to recolour.
 * @param {number} count
 * @param {{width: number, pitch: number, colours: Palette}} look
 */
export function nodeGrid(count, { width, pitch, colours }) {
  const columns = Math.max(1, Math.floor(width / pitch));
  const height = Math.ceil(count / columns) * pitch;
  const size = pitch - (pitch > 24 ? 3 : pitch > 10 ? 2 : 1);
  const canvas = make("canvas", {
    width: `${width * devicePixelRatio}`,
    height: `${height * devicePixelRatio}`,
  });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `500 12px ${colours.font}`, textAlign: "center", textBaseline: "middle" });
  const cornerOf = (/** @type {number} */ i) => [(i % columns) * pitch, Math.floor(i / columns) * pitch];

  const cursor = make("i", { class: "cursor", hidden: "" });
  return {
    element: make("div", "grid", canvas, cursor),
    columns,
    /** @param {Cell[]} cells */
    paint(cells) {
      pen.clearRect(0, 0, width, height);
      cells.forEach((cell, i) => {
        const [x, y] = cornerOf(i);
        paintCell(pen, cell, x, y, size, colours);
      });
    },
    /** The cell under the pointer, which may be past the last. */
    indexAt: (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
      offsetX >= columns * pitch ? -1 : Math.floor(offsetY / pitch) * columns + Math.floor(offsetX / pitch),
    /** Outlines a cell, or none for -1. */
    outline(/** @type {number} */ i) {
      const [left, top] = cornerOf(i);
      cursor.hidden = i < 0;
      Object.assign(cursor.style, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${size}px`,
        height: `${size}px`,
      });
    },
  };
}
