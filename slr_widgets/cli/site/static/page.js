// The lesson page's URL, and its progress and notice bars.

export const SITE_URL = new URL("../../", import.meta.url);

/** @param {string} id */
export const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const documentSelect = /** @type {HTMLSelectElement} */ (getElement("site-documents"));

/** Return the document path that the page's URL names, or the first one listed. */
export function getRequestedPath() {
  return new URLSearchParams(location.search).get("path") ?? documentSelect.options[0].value;
}

/**
 * Fetch a published file, revalidating any cached copy.
 * @param {string} path
 */
export async function fetchPublished(path) {
  const url = new URL(path.split("/").map(encodeURIComponent).join("/"), SITE_URL);
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} could not be loaded (HTTP ${response.status}).`);
  return response;
}

/**
 * Show a start-up step, or hide the progress bar if `text` is empty.
 * @param {string} text
 * @param {number} [fraction] Omitted for a step whose progress is unknown.
 */
export function showProgress(text, fraction) {
  const container = getElement("site-progress");
  const [label, bar] = container.children;
  container.hidden = !text;
  if (label.textContent !== text) label.textContent = text;
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.setAttribute("value", String(fraction));
}

/**
 * Show `text` with a button for each action, or hide the notice if `text` is empty.
 * @param {string} text
 * @param {Record<string, () => unknown>} actions Callbacks by button label.
 */
export function showNotice(text, actions = { Close() {} }) {
  const notice = getElement("site-notice");
  const buttons = Object.entries(actions).map(([label, action]) => {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.onclick = () => runAction(action);
    return button;
  });
  notice.replaceChildren(text, ...buttons);
  notice.hidden = !text;
}

/**
 * Run a user's action, and show its error in the notice bar.
 * @param {() => unknown} action
 */
export async function runAction(action) {
  showNotice("");
  try {
    await action();
  } catch (error) {
    showNotice(error instanceof Error ? error.message : String(error));
  }
}
