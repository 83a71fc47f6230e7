// Displays the HTML regions that shell.py renders, and reports input on their controls.
// Regions are patched in place, so focus, scroll positions and uncommitted text survive an update.

/**
 * @typedef {HTMLInputElement | HTMLSelectElement} Field
 * @typedef {{key: string, value: string | number | boolean, requestId: string}} InputRequest
 */

const REGION_NAMES = ["toolbar", "headline", "detail", "content", "status"];
const RESPONSE_TIMEOUT_MS = 1000;

/** @type {(node: Node) => string} */
const getNodeKey = (node) => `${node.nodeName} ${/** @type {HTMLElement} */ (node).dataset?.key}`;

/** Make the children of `current` equal to those of `target`, without moving any that remain.
 * @type {(current: Node, target: Node) => void} */
function patchChildren(current, target) {
  let cursor = current.firstChild;
  for (const child of [...target.childNodes]) {
    let match = cursor;
    while (match && getNodeKey(match) !== getNodeKey(child)) match = match.nextSibling;
    if (!match) {
      current.insertBefore(child, cursor);
      continue;
    }
    while (match !== cursor && cursor) cursor = removeNode(cursor);
    if (!match.isEqualNode(child)) patchNode(match, child);
    cursor = match.nextSibling;
  }
  while (cursor) cursor = removeNode(cursor);
}

/** Remove `node`, and return its next sibling.
 * @type {(node: ChildNode) => ChildNode | null} */
function removeNode(node) {
  const sibling = node.nextSibling;
  node.remove();
  return sibling;
}

/** @type {(current: Node, target: Node) => void} */
function patchNode(current, target) {
  if (!(current instanceof Element && target instanceof Element)) {
    current.nodeValue = target.nodeValue;
    return;
  }
  const previousScrollTarget = current.getAttribute("data-scroll-to");
  for (const name of current.getAttributeNames()) {
    if (name !== "open" && !target.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const { name, value } of target.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
  patchChildren(current, target);
  if (current.getAttribute("data-scroll-to") !== previousScrollTarget) scrollToTarget(current);
}

/** Scroll a positioned pane to the descendant that its `data-scroll-to` selects.
 * @type {(pane: Element) => void} */
function scrollToTarget(pane) {
  const selector = pane.getAttribute("data-scroll-to");
  const descendant = selector && pane.querySelector(selector);
  if (descendant instanceof HTMLElement) pane.scrollTop = descendant.offsetTop;
}

/** @type {(element: Field) => InputRequest["value"]} */
function readValue(element) {
  if (element.type === "checkbox") return /** @type {HTMLInputElement} */ (element).checked;
  return element.type === "range" ? Number(element.value) : element.value;
}

/** Show the value that Python rendered, in place of the one that the learner entered.
 * @type {(field: Field) => void} */
function resetField(field) {
  if (field instanceof HTMLSelectElement) {
    const index = [...field.options].findIndex((option) => option.defaultSelected);
    if (field.selectedIndex !== index) field.selectedIndex = index;
  } else if (field.type === "checkbox") field.checked = field.defaultChecked;
  else if (field.value !== field.defaultValue) field.value = field.defaultValue;
}

/** @type {(element: Element) => void} */
function toggleFullScreen(element) {
  if (document.fullscreenElement) document.exitFullscreen();
  else element.closest(".slr-widget:not(.slr-widget *)")?.requestFullscreen();
}

/** @type {import("@anywidget/types").Render} */
function render({ model, el, signal }) {
  const viewId = Math.random().toString(36).slice(2);
  let requestCount = 0;
  /** @type {{element: Field, requestId: string, sentAt: number}[]} */
  let pendingRequests = [];
  /** Text boxes with an edit, and sliders with a position, that have not been sent.
   * @type {Set<Field>} */
  const unsentFields = new Set();
  let isPatching = false;

  el.classList.add("tex2jax_ignore", "mathjax_ignore");
  el.toggleAttribute("data-no-full-screen", !document.fullscreenEnabled);
  el.appendChild(document.createElement("style")).textContent = model.get("widget_stylesheet");

  /** @type {(selector: string) => Field[]} */
  const findControls = (selector) => /** @type {Field[]} */ ([...el.querySelectorAll(selector)]);
  /** @type {(element: Field) => boolean} */
  const isPending = (element) =>
    pendingRequests.some(
      (request) =>
        request.element === element && performance.now() - request.sentAt < RESPONSE_TIMEOUT_MS,
    );

  function resetFields() {
    const pendingElements = pendingRequests.map((request) => request.element);
    for (const field of findControls(":is(input, select)[data-control]")) {
      if (!unsentFields.has(field) && !pendingElements.includes(field)) resetField(field);
    }
  }

  /** @type {(region: HTMLElement, html: string) => void} */
  function patchRegion(region, html) {
    const hadFocus = region.contains(document.activeElement);
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    isPatching = true;
    patchChildren(region, template.content);
    isPatching = false;
    resetFields();
    if (hadFocus && !region.contains(document.activeElement)) {
      findControls("[data-control]:enabled")[0]?.focus({ preventScroll: true });
    }
  }

  /** @type {(element: Field) => void} */
  function sendInput(element) {
    const requestId = `${viewId}-${++requestCount}`;
    unsentFields.delete(element);
    pendingRequests.push({ element, requestId, sentAt: performance.now() });
    try {
      model.send({ key: element.dataset.control, value: readValue(element), requestId });
    } catch {
      // The kernel has gone, which the stylesheet already reports.
    }
  }

  function handleResponse() {
    const requestId = model.get("handled_request_id");
    const index = pendingRequests.findIndex((request) => request.requestId === requestId);
    pendingRequests = pendingRequests.slice(index + 1);
    for (const field of unsentFields) if (field.type === "range") sendInput(field);
    resetFields();
  }

  /** @type {(type: string, listener: (element: Field, event: any) => void) => void} */
  function listenToControls(type, listener) {
    /** @type {(event: Event) => void} */
    const delegateEvent = (event) => {
      const element = /** @type {Element} */ (event.target).closest("[data-control]");
      if (element) listener(/** @type {Field} */ (element), event);
    };
    el.addEventListener(type, delegateEvent, { signal });
  }

  listenToControls("click", (element) => {
    if (element.type === "button" && element.ariaDisabled !== "true") sendInput(element);
  });
  listenToControls("input", (element) => {
    const mustWait = element.type === "text" || (element.type === "range" && isPending(element));
    if (mustWait) unsentFields.add(element);
    else sendInput(element);
  });
  listenToControls("focusout", (element) => {
    if (unsentFields.has(element) && !isPatching) sendInput(element);
  });
  listenToControls("keydown", (element, /** @type {KeyboardEvent} */ event) => {
    if (element.type !== "text" || event.isComposing || event.shiftKey) return;
    if (event.key === "Enter") sendInput(element);
    if (event.key === "Escape" && unsentFields.delete(element)) resetFields();
  });
  el.addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.matches(".slr-full-screen") && toggleFullScreen(el),
    { signal },
  );
  /** @type {(event: Event) => void} */
  const dismissMenu = (event) => {
    const menu = el.querySelector(".slr-menu[open]");
    const isInside = menu?.contains(/** @type {Node} */ (event.target));
    const isEscape = event instanceof KeyboardEvent && event.key === "Escape";
    if (isInside && isEscape) menu?.querySelector("summary")?.focus();
    if (!isInside || isEscape) menu?.removeAttribute("open");
  };
  for (const type of ["pointerdown", "focusin", "keydown"]) {
    window.addEventListener(type, dismissMenu, { signal, capture: true });
  }
  // Unmodified keys must not reach JupyterLab's command mode, where A inserts a cell.
  /** @type {(event: KeyboardEvent) => void} */
  const suppressShortcuts = ({ key, shiftKey, ctrlKey, metaKey, altKey }) => {
    const isCommand = ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
    // Lumino's `:focus` bindings match the focused element before it looks at any ancestor.
    const focused = document.activeElement;
    if (el.contains(focused)) focused?.toggleAttribute("data-lm-suppress-shortcuts", !isCommand);
  };
  window.addEventListener("keydown", suppressShortcuts, { signal, capture: true });

  for (const name of REGION_NAMES) {
    const region = el.appendChild(document.createElement("div"));
    region.className = `slr-${name}`;
    patchRegion(region, model.get(name));
    model.on(`change:${name}`, () => patchRegion(region, model.get(name)));
  }
  for (const pane of el.querySelectorAll("[data-scroll-to]")) {
    // A pane cannot scroll until it is in the page, and has a size.
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      scrollToTarget(pane);
    });
    observer.observe(pane);
  }
  model.on("change:handled_request_id", handleResponse);
  model.on("msg:custom", (/** @type {{focusKey: string}} */ { focusKey }) => {
    if (!el.contains(document.activeElement)) return;
    findControls(`[data-control="${CSS.escape(focusKey)}"]`)[0]?.focus();
  });
}

export default { render };
