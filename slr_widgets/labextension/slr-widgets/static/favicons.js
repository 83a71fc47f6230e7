// JupyterLab swaps the page's icon whenever a kernel becomes busy or idle, and the browser then
// requests the icon again. In a drag, that would be two HTTP requests for every step.

/** Replace the address of each icon with a copy in memory. */
export async function cacheFavicons() {
  /** @type {NodeListOf<HTMLLinkElement>} */
  const links = document.querySelectorAll("link.favicon");
  for (const link of links) {
    const response = await fetch(link.href);
    if (response.ok) link.href = URL.createObjectURL(await response.blob());
  }
}
