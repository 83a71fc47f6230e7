// Saves a canvas as SVG or PNG from its live elements, where Python has no matplotlib.

import { findMark, selectAll } from "./painting.js";

/** @typedef {{id: string, filename: string, legend: Record<string, string>, caption: string}} Download */

const INLINED_PROPERTIES = `display opacity fill fill-opacity stroke stroke-width stroke-opacity
  stroke-dasharray font-family font-size text-anchor dominant-baseline paint-order overflow
  translate scale clip-path`.split(/\s+/);
const LINE_HEIGHT = 20;
const PNG_SCALE = 3;
/** Every view of a canvas receives a request, and the first one handles it. @type {Set<string>} */
const handledDownloadIds = new Set();

/** @type {(name: string, attributes: object, ...children: (Node | string)[]) => Element} */
function createSvgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** @type {(source: Element) => Element} */
function cloneWithStyles(source) {
  const clone = /** @type {HTMLElement} */ (source.cloneNode(true));
  const copies = [clone, ...selectAll(clone, "*")];
  for (const [i, original] of [source, ...selectAll(source, "*")].entries()) {
    const style = getComputedStyle(original);
    const declarations = INLINED_PROPERTIES.map((name) => `${name}:${style.getPropertyValue(name)}`);
    copies[i].setAttribute("style", declarations.join(";"));
  }
  return clone;
}

/** @type {(text: string, maxLength: number) => string[]} */
const wrapText = (text, maxLength) =>
  text.match(new RegExp(`\\S.{0,${maxLength}}(?=\\s|$)|\\S{${maxLength}}`, "gu")) ?? [];

/** @type {(canvas: HTMLElement, download: Download) => {svg: Element, width: number, height: number}} */
function buildSvg(canvas, { legend, caption }) {
  const { left, top, width, height: canvasHeight } = canvas.getBoundingClientRect();
  const style = getComputedStyle(canvas);
  const parts = selectAll(canvas, ".bqplot > svg").map((svg) => {
    const box = svg.getBoundingClientRect();
    const transform = `translate(${box.left - left},${box.top - top})`;
    return createSvgElement("g", { transform }, ...[...svg.children].map(cloneWithStyles));
  });
  let height = canvasHeight;
  /** @type {(text: string, x: number) => void} */
  const addTextLine = (text, x) => {
    const y = (height += LINE_HEIGHT);
    parts.push(createSvgElement("text", { x, y, fill: style.color, "font-size": 13 }, text));
  };
  for (const [text, layer] of Object.entries(legend)) {
    const path = findMark(canvas, layer)?.querySelector("path.dot, path.line");
    if (!path) continue;
    addTextLine(text, 38);
    const swatch = cloneWithStyles(path);
    const isFilled = getComputedStyle(path).fill !== "none";
    if (path.matches(".line")) swatch.setAttribute("d", isFilled ? "M-6-6h12v12h-12z" : "M-11 0h22");
    parts.push(createSvgElement("g", { transform: `translate(20,${height - 5})` }, swatch));
  }
  for (const line of wrapText(caption, Math.floor((width - 16) / 7.5))) addTextLine(line, 8);
  height += 10;
  const fill = style.getPropertyValue("--slr-paper");
  const background = createSvgElement("rect", { width, height, fill });
  const attributes = { width, height, "font-family": "sans-serif" };
  return { svg: createSvgElement("svg", attributes, background, ...parts), width, height };
}

/** @type {(canvas: HTMLElement, download: Download) => Promise<void>} */
export async function downloadImage(canvas, download) {
  if (!canvas.offsetWidth || document.hidden || handledDownloadIds.has(download.id)) return;
  handledDownloadIds.add(download.id);
  const { svg, width, height } = buildSvg(canvas, download);
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  if (download.filename.endsWith(".png")) {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const size = { width: PNG_SCALE * width, height: PNG_SCALE * height };
    const bitmap = Object.assign(document.createElement("canvas"), size);
    bitmap.getContext("2d")?.drawImage(image, 0, 0, size.width, size.height);
    href = bitmap.toDataURL();
  }
  Object.assign(document.createElement("a"), { href, download: download.filename }).click();
}
