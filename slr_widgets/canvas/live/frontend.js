// The browser's half of a canvas. It reports the pointer and keys to Python, and paints the
// previews and transitions that Python describes into bqplot's SVG. It knows no statistics.

import { createPair, getAreaSize, getDistance, readFloats, selectAll, updateAttribute } from "./painting.js";
import { Connection } from "./connection.js";
import { downloadImage } from "./download.js";
import { findTarget, normalizePointer, paintDrag } from "./drag.js";
import { playTransition } from "./transition.js";

/**
 * @typedef {import("./painting.js").Pair} Pair
 * @typedef {import("./drag.js").Drag} Drag
 * @typedef {import("./drag.js").PanelPosition} PanelPosition
 * @typedef {import("./drag.js").Target} Target
 * @typedef {{viewId: string, modelId: string, ariaLabel: string, keys: string[],
 *   panels: import("./drag.js").PanelConfig[]}} Config
 */

const RESPONSE_TIMEOUT_MS = 1000;
const TIMEOUT_MESSAGE =
  "Waiting for Python, so this picture may be out of date. " +
  "If the kernel has stopped or restarted, run the cell again.";

/** @type {(model: import("@anywidget/types").AnyModel, overlay: HTMLElement, canvas: HTMLElement, signal: AbortSignal) => void} */
function mountCanvas(model, overlay, canvas, signal) {
  overlay.innerHTML = `<div class="slr-tooltip"></div><div class="slr-timeout" role="status"></div>
    <div class="slr-announcement" role="status" aria-live="polite"></div>`;
  const [tooltip, timeoutNotice, announcement] = selectAll(overlay, "div");
  const connection = new Connection(model);
  /** @type {Drag | undefined} */
  let drag;
  /** @type {PanelPosition & {client: Pair} | undefined} */
  let backgroundPress;
  let lastClick = { time: -Infinity, position: /** @type {Pair} */ ([0, 0]) };
  /** @type {(Element | null)[]} */
  let staleWidgets = [];
  let retryCount = 0;
  let displayScale = 1;
  let finishTransition = () => {};

  /** @type {() => Config} */
  const getConfig = () => model.get("config");
  const getAreas = () => selectAll(canvas, ".plotarea_events");
  const getLinkedCanvases = () =>
    selectAll(document, `.slr-canvas[data-model="${getConfig().modelId}"]`);

  // bqplot would wait 300 ms before it fitted a figure to a new size.
  const resizeObserver = new ResizeObserver(async () => {
    displayScale = Number(getComputedStyle(canvas).getPropertyValue("--slr-scale")) || 1;
    canvas.toggleAttribute("data-scaled", displayScale !== 1);
    for (const { figureId } of getConfig().panels) {
      /** @type {any} */
      const figure = await model.widget_manager.get_model(figureId).catch(() => undefined);
      for (const view of Object.values(figure?.views ?? {})) (await view).relayout();
    }
  });

  // bqplot's marks have no names.
  function labelMarks() {
    const { viewId, modelId, ariaLabel, panels = [] } = getConfig();
    const attributes = { "data-view": viewId, "data-model": modelId, "aria-label": ariaLabel };
    for (const [name, value] of Object.entries(attributes)) updateAttribute(canvas, name, value);
    for (const figure of selectAll(canvas, ".bqplot.figure")) resizeObserver.observe(figure);
    for (const [i, area] of getAreas().entries()) {
      const marks = selectAll(area.nextElementSibling ?? area, ":scope > g:not(.g_legend)");
      if (marks.length !== panels[i]?.layers.length) continue;
      for (const [j, { name, strokeWidth }] of panels[i].layers.entries()) {
        updateAttribute(marks[j], "data-layer", `${panels[i].name}/${name}`);
        marks[j].style.setProperty("--slr-stroke-width", `${strokeWidth}px`);
      }
    }
  }

  /** @type {(text?: string, anchor?: {area: Element, position: Pair}) => void} */
  function showTooltip(text, anchor) {
    tooltip.textContent = anchor ? (text ?? "") : "";
    if (!anchor) return;
    const [box, bounds] = [anchor.area.getBoundingClientRect(), canvas.getBoundingClientRect()];
    const x = box.left - bounds.left + anchor.position[0] * box.width;
    const y = box.bottom - bounds.top - anchor.position[1] * box.height;
    const [isLeft, isBelow, gap] = [x > bounds.width / 2, y < bounds.height / 3, 12 * displayScale];
    tooltip.style.left = `${x + (isLeft ? -gap : gap)}px`;
    tooltip.style.top = `${y + (isBelow ? gap : -gap)}px`;
    tooltip.style.translate = `${isLeft ? -100 : 0}% ${isBelow ? 0 : -100}%`;
  }

  /** @type {(target: Target) => object} */
  const serializeTarget = ({ panel, layer, position }) => ({ panel: panel.name, layer: layer.name, position });
  /** @type {(drag: Drag) => string} */
  const getRequestType = (drag) => (drag.isReleased ? "release" : drag.pressPosition ? "move" : "hover");

  /** @type {(drag: Drag) => void} */
  function sendDrag(drag) {
    const { id: dragId, offset, target, canvases } = drag;
    const viewIds = canvases.map(({ dataset }) => dataset.view);
    drag.lastRequestKey = getRequestType(drag) + offset;
    connection.sendRequest(getRequestType(drag), { ...serializeTarget(target), dragId, offset, viewIds }, drag);
  }

  function requestPreview() {
    if (!drag || drag.lastRequestKey === getRequestType(drag) + drag.offset) return;
    if (connection.canSendDragRequest(!!drag.pressPosition)) sendDrag(drag);
  }

  // Reports a late response, and retries in case a message was lost. Requests are idempotent.
  function checkTimeouts() {
    const requests = connection.pendingRequests;
    const edits = requests.filter(({ type }) => type !== "hover" && type !== "mount");
    /** @type {(request: {sentAt: number} | undefined, factor?: number) => boolean} */
    const isOverdue = (request, factor = 1) =>
      !!request && performance.now() - request.sentAt > factor * RESPONSE_TIMEOUT_MS;
    const isLate = isOverdue(edits[0]) || (!!drag?.pressPosition && isOverdue(requests[0]));
    if (isLate !== staleWidgets.length > 0) setStale(isLate);
    const last = requests.at(-1);
    if (last?.drag && isOverdue(last, (retryCount + 1) ** 2)) {
      retryCount++;
      sendDrag(drag?.pressPosition && !last.drag.isReleased ? drag : last.drag);
    }
  }

  /** @type {(isStale: boolean) => void} */
  function setStale(isStale) {
    for (const widget of staleWidgets) widget?.classList.remove("slr-stale");
    staleWidgets = isStale ? getLinkedCanvases().map((linked) => linked.closest(".slr-widget")) : [];
    for (const widget of staleWidgets) widget?.classList.add("slr-stale");
    timeoutNotice.textContent = isStale ? TIMEOUT_MESSAGE : "";
  }

  /** @type {(response: import("./connection.js").KernelResponse, buffers: DataView[]) => void} */
  function handleResponse(response, buffers) {
    const request = connection.resolveRequest(response);
    if (!request) return;
    retryCount = 0;
    for (const [i, patch] of (response.patches ?? []).entries()) {
      patch.coefficients = readFloats(buffers[i]);
    }
    requestPreview();
    if (request.drag) {
      request.drag.response = response;
      // A release that found no target puts the dot back.
      if (request.type === "release" && !response.appliedOffset) request.drag.offset = [0, 0];
      if (request.drag.pressPosition) paintDrag(request.drag);
      else if (request.drag === drag) showTooltip(response.tooltip, drag.target);
    } else if (request.type === "key") {
      const area = getAreas()[getConfig().panels.findIndex(({ name }) => name === response.panel)];
      showTooltip(response.tooltip, response.position && { area, position: response.position });
    }
    if (response.announcement) announcement.textContent = response.announcement;
    checkTimeouts();
  }

  /** @type {(message: any, buffers: DataView[]) => void} */
  function handleMessage(message, buffers) {
    if (message.requestId) handleResponse(message, buffers);
    else if (message.download) downloadImage(canvas, message.download);
    else if (message.tweens) {
      finishTransition();
      finishTransition = playTransition(canvas, message.tweens, buffers);
    }
  }

  /** @type {(event: {clientX: number, clientY: number}, isTouch?: boolean) => [PanelPosition?, Target?]} */
  function locatePointer(event, isTouch) {
    /** @type {PanelPosition | undefined} */
    let containing;
    for (const [i, area] of getAreas().entries()) {
      const pointer = { panel: getConfig().panels[i], area, position: normalizePointer(area, event) };
      const overshoot = Math.max(...pointer.position.map((value) => Math.abs(value - 0.5) - 0.5));
      const radius = (isTouch ? 22 : 14) * displayScale;
      const target = pointer.panel && overshoot < 0.05 && findTarget(pointer, radius);
      if (target && (overshoot <= 0 || target.layer.targetKind === "dots")) return [pointer, target];
      if (pointer.panel && overshoot <= 0) containing = pointer;
    }
    return [containing];
  }

  /** Prepares to drag `target`, so that its patches arrive before the first move.
   * @type {(target?: Target) => void} */
  function prepareDrag(target) {
    const previous = drag?.target;
    if (target && target.node === previous?.node && getDistance(target.position, previous.position) < 1e-3) return;
    showTooltip();
    const isOnScreen = (/** @type {HTMLElement} */ linked) => {
      const { top, bottom, width } = linked.getBoundingClientRect();
      return width > 0 && bottom > 0 && top < innerHeight;
    };
    const id = `${connection.pageId}-${Math.random()}`;
    drag = target && { id, target, canvases: getLinkedCanvases().filter(isOnScreen), offset: [0, 0] };
  }

  /** @type {(event: PointerEvent) => void} */
  function onPointerMove(event) {
    if (!event.isPrimary) return;
    if (drag?.pressPosition) {
      const { target, pressPosition } = drag;
      const [position, size] = [normalizePointer(target.area, event), getAreaSize(target.area)];
      const offset = createPair((axis) => position[axis] - pressPosition[axis]);
      // A click that moves by a pixel or two is not a drag.
      drag.hasMoved ||= Math.hypot(offset[0] * size[0], offset[1] * size[1]) > 2.5;
      if (!drag.hasMoved) return;
      drag.offset = createPair((axis) => {
        const [start, isFree] = [target.position[axis], target.layer.axes?.includes("xy"[axis])];
        return isFree ? Math.min(Math.max(offset[axis], -start), 1 - start) : 0;
      });
      requestPreview();
      paintDrag(drag);
    } else if (!event.buttons) {
      const [pointer, target] = locatePointer(event);
      const cursor = target?.layer.axes ? "grab" : "pointer";
      canvas.style.cursor = target ? cursor : pointer?.panel.acceptsClicks ? "crosshair" : "";
      prepareDrag(target);
      requestPreview();
    }
  }

  /** @type {(event: PointerEvent) => void} */
  function onPointerDown(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    finishTransition();
    const isTouch = event.pointerType === "touch";
    const [pointer, target] = locatePointer(event, isTouch);
    prepareDrag(target);
    backgroundPress = pointer && !target ? { ...pointer, client: [event.clientX, event.clientY] } : undefined;
    if (!drag || !pointer) return;
    drag.pressPosition = pointer.position;
    canvas.setPointerCapture(event.pointerId);
    if (target?.layer.axes) canvas.style.cursor = "grabbing";
    showTooltip();
    requestPreview();
  }

  /** The second click of a double click must neither add another point nor remove the new one.
   * @type {(event: Event, position: Pair, intervalMs: number) => boolean} */
  const isRepeatedClick = (event, position, intervalMs) =>
    event.timeStamp - lastClick.time < intervalMs && getDistance(position, lastClick.position) < 0.02;

  /** @type {(event: PointerEvent) => void} */
  function onPointerUp(event) {
    if (!event.isPrimary) return;
    if (drag?.pressPosition) {
      drag.isReleased = true;
      sendDrag(drag);
      drag = undefined;
      canvas.style.cursor = "";
    } else if (event.type === "pointerup" && backgroundPress?.panel.acceptsClicks) {
      const { client, panel, position } = backgroundPress;
      if (getDistance([event.clientX, event.clientY], client) < 6) {
        if (!isRepeatedClick(event, position, 400)) {
          connection.sendRequest("click", { panel: panel.name, position });
        }
        lastClick = { time: event.timeStamp, position };
      }
    }
    backgroundPress = undefined;
  }

  /** @type {(event: MouseEvent) => void} */
  function onDoubleClick(event) {
    const [, target] = locatePointer(event);
    if (target && !isRepeatedClick(event, target.position, 600)) {
      connection.sendRequest("remove", serializeTarget(target));
    }
  }

  /** @type {(event: KeyboardEvent) => void} */
  function onKeyDown(event) {
    if (event.target !== canvas) return;
    const key = event.key.toLowerCase();
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    const isHandled = getConfig().keys.includes(key) && (!hasModifier || key === "z" || key === "y");
    // Letters must not insert or delete cells, but the shortcuts that run and save still work.
    const isNotebookShortcut = !isHandled && (key === "enter" || hasModifier);
    canvas.toggleAttribute("data-lm-suppress-shortcuts", !isNotebookShortcut);
    if (!isHandled) return;
    event.preventDefault();
    event.stopPropagation();
    if (!drag?.pressPosition) {
      drag = undefined;
      connection.sendRequest("key", { key, shift: event.shiftKey });
    }
  }

  /** A touch on a movable item must not scroll the page. Any other touch still does.
   * @type {(event: Event) => void} */
  function onTouchStart(event) {
    if (drag?.pressPosition && drag.target.layer.axes && event.cancelable) event.preventDefault();
  }

  const options = { signal, passive: false };
  canvas.addEventListener("pointermove", onPointerMove, options);
  canvas.addEventListener("pointerdown", onPointerDown, options);
  canvas.addEventListener("pointerup", onPointerUp, options);
  canvas.addEventListener("pointercancel", onPointerUp, options);
  canvas.addEventListener("dblclick", onDoubleClick, options);
  canvas.addEventListener("pointerleave", () => drag?.pressPosition || prepareDrag(), options);
  canvas.addEventListener("blur", () => showTooltip(), options);
  canvas.addEventListener("touchstart", onTouchStart, options);
  window.addEventListener("keydown", onKeyDown, { signal, capture: true });

  const mutationObserver = new MutationObserver(labelMarks);
  mutationObserver.observe(canvas, { childList: true, subtree: true });
  resizeObserver.observe(canvas);
  const timerId = setInterval(checkTimeouts, 250);
  model.on("change:config", labelMarks);
  model.on("msg:custom", handleMessage);
  signal.addEventListener("abort", () => {
    model.off("change:config", labelMarks);
    model.off("msg:custom", handleMessage);
    mutationObserver.disconnect();
    resizeObserver.disconnect();
    clearInterval(timerId);
    finishTransition();
    setStale(false);
    connection.sendRequest("unmount");
  });
  Object.assign(canvas, { tabIndex: 0, role: "application" });
  labelMarks();
  connection.sendRequest("mount");
}

export default {
  /** @type {import("@anywidget/types").Render} */
  render({ model, el, signal }) {
    // The view is rendered before it is inserted into its canvas.
    const mountWhenInserted = () => {
      if (signal.aborted) return;
      const canvas = el.closest(".slr-canvas");
      if (canvas instanceof HTMLElement && canvas.parentElement) mountCanvas(model, el, canvas, signal);
      else requestAnimationFrame(mountWhenInserted);
    };
    mountWhenInserted();
  },
};
