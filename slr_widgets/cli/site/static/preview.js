// The static copy of a document that covers JupyterLab until Python has started.
import { fetchPublished, getElement, SITE_URL } from "./page.js";

/** @param {string} path */
export async function showPreview(path) {
  const article = /** @type {HTMLElement} */ (getElement("site-preview").firstElementChild);
  // A learner's own file has no preview.
  const response = await fetchPublished(`previews/${path}.html`).catch(() => null);
  article.innerHTML = (await response?.text()) ?? "";
  const documentUrl = new URL(path, SITE_URL);
  for (const link of article.querySelectorAll("a")) {
    const target = new URL(link.getAttribute("href") ?? "", documentUrl);
    if (target.href.startsWith(SITE_URL.href)) {
      link.href = `?path=${target.pathname.slice(SITE_URL.pathname.length)}`;
    }
  }
}

/** Remove the preview. Return the index of the first cell that was in view. */
export function removePreview() {
  const preview = document.getElementById("site-preview");
  if (!preview) return 0;
  const { top } = preview.getBoundingClientRect();
  const cells = [...preview.querySelectorAll("article > section")];
  const index = cells.findIndex((cell) => cell.getBoundingClientRect().bottom > top);
  preview.remove();
  return Math.max(index, 0);
}
