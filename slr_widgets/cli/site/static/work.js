// The actions of the "My work" menu: download, restore and reset.
import { mergeNotebooks } from "./merge.js";
import { showNotice } from "./page.js";

const ARCHIVE_FORMAT = "slr-work";
const ARCHIVE_VERSION = 1;

/**
 * @param {string} filename
 * @param {unknown} value
 */
function downloadJson(filename, value) {
  const blob = new Blob([JSON.stringify(value, null, 1)], { type: "application/octet-stream" });
  const link = { download: filename, href: URL.createObjectURL(blob) };
  Object.assign(document.createElement("a"), link).click();
}

/** @param {any} content */
const isNotebook = (content) => content?.nbformat === 4 && Array.isArray(content.cells);

/** @param {any} file */
function isValidFile(file) {
  const isValidPath =
    typeof file?.path === "string" && !file.path.split("/").some((/** @type {string} */ name) => /^\.*$/.test(name));
  if (!isValidPath) return false;
  if (file.format === "json") return !file.path.endsWith(".ipynb") || isNotebook(file.content);
  return ["text", "base64"].includes(file.format) && typeof file.content === "string";
}

export class WorkActions {
  #shell;
  #storage;
  #navigation;

  /**
   * @param {any} shell
   * @param {import("./storage.js").WorkStorage} storage
   * @param {import("./navigation.js").Navigation} navigation
   */
  constructor(shell, storage, navigation) {
    this.#shell = shell;
    this.#storage = storage;
    this.#navigation = navigation;
  }

  downloadNotebook() {
    const { path, model } = this.#getNotebookContext();
    downloadJson(path.split("/").pop(), model.toJSON());
  }

  async downloadAllWork() {
    for (const { context } of this.#shell.widgets("main")) {
      if (context?.model.dirty) await context.save();
    }
    const stored = await this.#storage.listStoredFiles();
    if (!stored.length) return showNotice("There is no work to download yet.");
    const files = stored.map(({ path, format, content }) => ({ path, format, content }));
    const date = new Date().toISOString().slice(0, 10);
    downloadJson(`my-work-${date}.json`, { format: ARCHIVE_FORMAT, version: ARCHIVE_VERSION, files });
  }

  /** @param {File[]} uploads Notebooks, and archives from `downloadAllWork`. */
  async restoreFiles(uploads) {
    const files = (await Promise.all(uploads.map(this.#parseUpload, this))).flat();
    const currentPath = this.#shell.currentWidget?.context?.path;
    const paths = files.map(({ path }) => path);
    await this.#navigation.closeDocuments((path) => paths.includes(path));
    let backupCount = 0;
    for (const file of files) {
      const stored = await this.#storage.getStoredFile(file.path);
      if (JSON.stringify(stored?.content) === JSON.stringify(file.content)) continue;
      if (await this.#storage.moveToBackups(file.path)) backupCount++;
      await this.#storage.writeFile(file);
    }
    const isOneNotebook = files.length === 1 && paths[0].endsWith(".ipynb");
    await this.#navigation.openDocument(isOneNotebook ? paths[0] : (currentPath ?? paths[0]));
    const restored = files.length === 1 ? paths[0] : `${files.length} files`;
    showNotice(`Restored ${restored}.${backupCount ? " The work that this replaced is in the folder backups." : ""}`);
  }

  resetNotebook() {
    const { path } = this.#getNotebookContext();
    if (!this.#storage.isPublished(path)) {
      throw new Error(`${path} is your own notebook, so it has no original to reset to.`);
    }
    showNotice("Start this notebook again? A copy of your work goes to the folder backups.", {
      "Start again": () => this.#replaceNotebook(path, "Your earlier work is in the folder backups."),
      Cancel() {},
    });
  }

  /** @param {any} context A notebook's document context. */
  offerUpdate({ path, model }) {
    const published = this.#storage.getPublishedNotebook(path);
    if (!published || published.metadata.slr_site.revision === model.getMetadata("slr_site")?.revision) return;
    const message = "This is the new version, with your work. Your earlier copy is in the folder backups.";
    showNotice("Your teacher has updated this notebook. You are seeing the earlier version.", {
      "Update, and keep my work": () =>
        this.#replaceNotebook(path, message, (stored) => mergeNotebooks(stored, published)),
      "Not now"() {},
    });
  }

  /**
   * Back up the stored notebook at `path`, and open its replacement.
   * @param {string} path
   * @param {string} message Shown if there was a notebook to back up.
   * @param {(stored: any) => any} [createReplacement] By default, the published notebook opens.
   */
  async #replaceNotebook(path, message, createReplacement) {
    await this.#navigation.closeDocuments((openPath) => openPath === path);
    const stored = await this.#storage.getStoredFile(path);
    const content = stored && createReplacement?.(stored.content);
    const backupPath = await this.#storage.moveToBackups(path);
    if (content) await this.#storage.writeFile({ path, format: "json", content });
    await this.#navigation.openDocument(path);
    if (!backupPath) return;
    showNotice(message, {
      "Open it": () => this.#navigation.openDocument(backupPath),
      Close() {},
    });
  }

  #getNotebookContext() {
    const widget = this.#shell.currentWidget;
    if (!widget?.sessionContext) throw new Error("Open a notebook first.");
    return widget.context;
  }

  /**
   * @param {File} upload
   * @returns {Promise<{path: string, format: string, content: any}[]>}
   */
  async #parseUpload(upload) {
    const content = await new Response(upload).json().catch(() => null);
    if (isNotebook(content)) {
      // The browser may have renamed the download, and a filename has no directory.
      const originalPath = content.metadata?.slr_site?.path;
      const path = this.#storage.isPublished(originalPath) ? originalPath : upload.name;
      return [{ path, format: "json", content }];
    }
    const isArchive = content?.format === ARCHIVE_FORMAT && content.version === ARCHIVE_VERSION;
    if (isArchive && content.files?.length && content.files.every?.(isValidFile)) return content.files;
    throw new Error(
      `${upload.name} is neither a notebook nor a file from "Download all my work". Nothing was restored.`,
    );
  }
}
