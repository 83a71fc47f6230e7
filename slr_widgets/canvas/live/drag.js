// Finds what is under the pointer, and paints a drag from the patches that preview.py computes.

import { createPair, findMark, getAreaSize, paintLayer, selectAll, updateAttribute } from "./painting.js";

/**
 * @typedef {import("./painting.js").Pair} Pair
 * @typedef {{name: string, strokeWidth: number, targetKind?: "dots" | "path", axes?: string}} LayerConfig
 * @typedef {{name: string, figureId: string, acceptsClicks: boolean, layers: LayerConfig[]}} PanelConfig
 * @typedef {{panel: PanelConfig, area: Element, position: Pair}} PanelPosition
 * @typedef {PanelPosition & {layer: LayerConfig, node: Element}} Target
 * @typedef {{id: string, target: Target, canvases: HTMLElement[], offset: Pair, pressPosition?: Pair,
 *   isReleased?: boolean, hasMoved?: boolean, lastRequestKey?: string,
 *   response?: import("./connection.js").KernelResponse}} Drag
 */

const MAX_QUADRATIC_DISTANCE = 0.3; // further away, second-order terms add error

/** @type {(area: Element, event: {clientX: number, clientY: number}) => Pair} */
export function normalizePointer(area, { clientX, clientY }) {
  const box = area.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
}

/** @type {(node: Element) => number[]} */
function parseCoordinates(node) {
  const text = node.getAttribute("transform") ?? node.getAttribute("d") ?? "";
  return (text.match(/-?[\d.]+(e[-+]?\d+)?/g) ?? []).map(Number);
}

/** Returns the nearest item within `radius` pixels: a movable dot, else a line, else a locked dot.
 * @type {(pointer: PanelPosition, radius: number) => Target | undefined} */
export function findTarget(pointer, radius) {
  const [width, height] = getAreaSize(pointer.area);
  const [x, y] = [pointer.position[0] * width, (1 - pointer.position[1]) * height];
  let nearest;
  let lowestRank = Infinity;
  for (const layer of pointer.panel.layers.filter(({ targetKind }) => targetKind)) {
    const mark = findMark(pointer.area.parentElement ?? pointer.area, `${pointer.panel.name}/${layer.name}`);
    for (const node of mark ? selectAll(mark, ".object_grp, path.line") : []) {
      const [x1, y1, x2, y2] = parseCoordinates(node);
      const isDot = layer.targetKind === "dots";
      const distance = isDot
        ? Math.hypot(x - x1, y - y1)
        : Math.abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) / Math.hypot(x2 - x1, y2 - y1);
      const rank = distance + radius * (!layer.axes ? 2 : isDot ? 0 : 1);
      if (distance <= radius * (isDot ? 1 : 0.7) && rank <= lowestRank) {
        /** @type {Pair} */
        const position = isDot ? [x1 / width, 1 - y1 / height] : pointer.position;
        [nearest, lowestRank] = [{ ...pointer, layer, node, position }, rank];
      }
    }
  }
  return nearest;
}

/** Evaluates the Taylor polynomial of every coordinate of `patch` at (`dx`, `dy`).
 * @type {(patch: import("./connection.js").Patch, offset: Pair) => Float32Array} */
function evaluatePatch({ coefficients, termCount }, [dx, dy]) {
  const damping = Math.min(1, MAX_QUADRATIC_DISTANCE / Math.hypot(dx, dy)) ** 2;
  const monomials = [1, dx, dy, damping * dx * dx, damping * dx * dy, damping * dy * dy];
  const length = coefficients.length / termCount;
  const result = coefficients.slice(0, length);
  for (let term = 1; term < termCount; term++) {
    for (let i = 0; i < length; i++) result[i] += monomials[term] * coefficients[term * length + i];
  }
  return result;
}

/** @type {(drag: Drag) => void} */
export function paintDrag({ target, canvases, offset, response }) {
  if (!response?.appliedOffset) {
    // Until the first response, only the dragged dot can follow the pointer.
    const [width, height] = getAreaSize(target.area);
    const [x, y] = createPair((axis) => target.position[axis] + offset[axis]);
    if (target.layer.targetKind === "dots") {
      updateAttribute(target.node, "transform", `translate(${x * width},${(1 - y) * height})`);
    }
    return;
  }
  const { appliedOffset, snapSteps = [0, 0], snapOffsets = [0, 0], patches = [] } = response;
  const remainingOffset = createPair((axis) => {
    const [distance, step, origin] = [offset[axis], snapSteps[axis], snapOffsets[axis]];
    if (!step) return distance - appliedOffset[axis];
    const snapped = origin + Math.round((distance - origin) / step) * step;
    return (Math.abs(distance) < step / 2 ? 0 : snapped) - appliedOffset[axis];
  });
  for (const canvas of canvases) {
    for (const patch of patches.filter(({ viewId }) => viewId === canvas.dataset.view)) {
      paintLayer(canvas, patch.layer, evaluatePatch(patch, remainingOffset));
    }
  }
}
