// Reads and writes the SVG that bqplot has drawn.
// Coordinates are normalized to a panel's plot area: [0, 0] is bottom left, [1, 1] top right.

/** @typedef {[number, number]} Pair */

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const selectAll = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(getValue: (axis: 0 | 1) => number) => Pair} */
export const createPair = (getValue) => [getValue(0), getValue(1)];

/** @type {(a: Pair, b: Pair) => number} */
export const getDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(area: Element) => Pair} */
export const getAreaSize = (area) => [
  Number(area.getAttribute("width")),
  Number(area.getAttribute("height")),
];

/** @type {(canvas: Element, layer: string) => Element | null} */
export const findMark = (canvas, layer) =>
  canvas.querySelector(`[data-layer="${CSS.escape(layer)}"]`);

/** @type {(node: Element, name: string, value: string) => void} */
export function updateAttribute(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

/** Copies the bytes, because a message's buffer need not be aligned.
 * @type {(view: DataView) => Float32Array} */
export const readFloats = ({ buffer, byteOffset, byteLength }) =>
  new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));

/** Moves the vertices of `layer`. `coordinates` holds every x and then every y; NaN ends a piece.
 * @type {(canvas: Element, layer: string, coordinates: Float32Array) => void} */
export function paintLayer(canvas, layer, coordinates) {
  const mark = findMark(canvas, layer);
  const area = mark?.parentElement?.previousElementSibling;
  if (!mark || !area) return;
  const [width, height] = getAreaSize(area);
  const count = coordinates.length / 2;
  /** @type {(index: number) => string} */
  const formatVertex = (index) => {
    const [x, y] = [coordinates[index] * width, (1 - coordinates[count + index]) * height];
    return `${Math.round(x * 100) / 100},${Math.round(y * 100) / 100}`;
  };
  const paths = selectAll(mark, "path.line");
  if (paths.length) {
    let outline = "";
    for (let i = 0; i < count; i++) {
      const command = i === 0 || Number.isNaN(coordinates[i - 1]) ? "M" : "L";
      if (!Number.isNaN(coordinates[i])) outline += command + formatVertex(i);
    }
    const pieces = paths.length > 1 ? outline.split(/(?=M)/) : [outline];
    for (const [i, path] of paths.entries()) updateAttribute(path, "d", pieces[i] ?? "");
  } else if (mark.children.length === count) {
    for (let i = 0; i < count; i++) {
      updateAttribute(mark.children[i], "transform", `translate(${formatVertex(i)})`);
    }
  }
}
