// Keeps one document open at a time, in step with the URL, the header and the progress bar.
import { startSpareWorker } from "./workers.js";
import { documentSelect, getRequestedPath, runAction, showProgress } from "./page.js";
import { removePreview } from "./preview.js";

/**
 * Resolve when the slr-widgets extension has executed the notebook, or has declined to.
 * @param {HTMLElement} node
 */
function waitForExecution(node) {
  return new Promise((resolve) => {
    const check = () => node.dataset.slrExecution === "finished" && resolve(undefined);
    new MutationObserver(check).observe(node, { attributeFilter: ["data-slr-execution"] });
    check();
  });
}

export class Navigation {
  #shell;
  #documentManager;
  #pythonStarted;
  #onOpened;

  /**
   * @param {any} shell
   * @param {any} documentManager
   * @param {Promise<unknown>} pythonStarted
   * @param {(widget: any) => void} onOpened Called when a notebook has loaded.
   */
  constructor(shell, documentManager, pythonStarted, onOpened) {
    this.#shell = shell;
    this.#documentManager = documentManager;
    this.#pythonStarted = pythonStarted;
    this.#onOpened = onOpened;
    shell.currentChanged.connect(() => this.#followCurrentWidget());
    documentSelect.onchange = () => runAction(() => this.openDocument(documentSelect.value));
    addEventListener("popstate", () => runAction(() => this.openDocument(getRequestedPath())));
  }

  /** @param {string} path */
  async openDocument(path) {
    try {
      await this.#documentManager.services.contents.get(path, { content: false });
    } catch {
      await this.#pythonStarted;
      removePreview();
      showProgress("");
      throw new Error(`This site has no file ${path}. Choose a lesson from the list above.`);
    }
    this.#documentManager.openOrReveal(path);
  }

  /**
   * Save and close the documents whose path satisfies `predicate`, and stop their kernels.
   * @param {(path: string) => boolean} predicate
   */
  async closeDocuments(predicate) {
    for (const widget of [...this.#shell.widgets("main")]) {
      const { context } = widget;
      if (!context || !predicate(context.path)) continue;
      if (context.model.dirty) await context.save();
      await context.sessionContext.shutdown();
      widget.dispose();
    }
  }

  async #followCurrentWidget() {
    const widget = this.#shell.currentWidget;
    if (!widget?.context) return;
    const { path } = widget.context;
    if (path !== getRequestedPath()) history.pushState(null, "", `?${new URLSearchParams({ path })}`);
    documentSelect.value = path;
    const title = documentSelect.selectedOptions[0]?.text ?? path;
    document.title = title;

    await widget.revealed;
    await this.#pythonStarted;
    const cellIndex = removePreview();
    if (!widget.sessionContext) return showProgress("");
    if (cellIndex) widget.content.scrollToItem(cellIndex, "start");
    this.#onOpened(widget);

    showProgress("Running the notebook…");
    await waitForExecution(widget.node);
    if (this.#shell.currentWidget !== widget) return;
    showProgress("");
    // Each notebook's kernel holds a Python interpreter in memory.
    const isInactive = (/** @type {string} */ path) => path !== this.#shell.currentWidget?.context?.path;
    await this.closeDocuments((path) => path.endsWith(".ipynb") && isInactive(path));
    startSpareWorker();
  }
}
