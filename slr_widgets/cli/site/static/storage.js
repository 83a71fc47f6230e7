// The learner's files. The browser stores a published notebook only while it has work in it, so
// an untouched notebook always opens as the latest published version.
import { fetchPublished } from "./page.js";

/**
 * Return a string that differs between two copies of a notebook if one has work in it.
 * @param {any} notebook
 */
function serializeWork(notebook) {
  /** @type {any[]} */
  const cells = notebook.cells;
  const work = cells.map((cell) => [[cell.source].flat().join("").trim(), cell.metadata?.slr_widgets]);
  // Shift+Enter in the last cell appends a blank one.
  return JSON.stringify(work.filter(([source]) => source));
}

export class WorkStorage {
  /** @type {Map<string, any>} The published notebooks, as this page last opened them. */
  #publishedNotebooks = new Map();
  /** @type {Promise<boolean> | undefined} */
  #persistenceRequest;
  #drive;
  #publishedPaths;

  /**
   * @param {any} drive JupyterLite's BrowserStorageDrive, whose `get` and `save` are wrapped.
   * @param {string[]} publishedPaths
   */
  constructor(drive, publishedPaths) {
    this.#drive = drive;
    this.#publishedPaths = new Set(publishedPaths);
    drive.get = this.#getFile.bind(this, drive.get.bind(drive));
    drive.save = this.#saveFile.bind(this, drive.save.bind(drive));
  }

  /** @param {string} path */
  isPublished(path) {
    return this.#publishedPaths.has(path);
  }

  /** @param {string} path */
  getPublishedNotebook(path) {
    return this.#publishedNotebooks.get(path);
  }

  /**
   * Return the contents model that the browser stores at `path`, or null.
   * @param {string} path
   */
  async getStoredFile(path) {
    return (await this.#drive.storage).getItem(path);
  }

  /** @returns {Promise<any[]>} */
  async listStoredFiles() {
    const paths = await (await this.#drive.storage).keys();
    const files = await Promise.all(paths.map(this.getStoredFile, this));
    return files.filter((file) => file.type !== "directory");
  }

  /**
   * Move the stored file at `path` into the directory "backups". Return its new path, if any.
   * @param {string} path
   */
  async moveToBackups(path) {
    const file = await this.getStoredFile(path);
    if (!file) return undefined;
    const timestamp = new Date().toISOString().replaceAll(":", "-");
    const backupPath = `backups/${timestamp} ${file.name}`;
    await this.writeFile({ ...file, path: backupPath });
    await this.#drive.forgetPath(path);
    return backupPath;
  }

  /**
   * Store a file, and create its parent directories.
   * @param {{path: string, format: string, content: any}} file
   */
  async writeFile({ path, format, content }) {
    const directory = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    await this.#createDirectory(directory);
    await this.#drive.save(path, { format, content });
  }

  /** @param {string} path */
  async #createDirectory(path) {
    const names = path.split("/");
    for (let depth = 1; path && depth <= names.length; depth++) {
      const ancestor = names.slice(0, depth).join("/");
      await this.#drive.get(ancestor).catch(() => this.#drive.save(ancestor, { type: "directory" }));
    }
  }

  /** @type {(get: Function, path: string, options: any) => Promise<any>} */
  async #getFile(get, path, options) {
    if (!options?.content) return get(path, options);
    const relativePath = path.replace(/^\//, "");
    const isPublished = this.isPublished(relativePath);
    const isStored = Boolean(await this.getStoredFile(relativePath));

    if (options.type === "notebook") {
      if (isPublished) {
        // This request also refreshes the HTTP cache, from which `get` reads.
        const published = await fetchPublished(`files/${relativePath}`).catch(() => null);
        if (published) this.#publishedNotebooks.set(relativePath, await published.json());
      }
      const model = await get(path, options);
      // JupyterLite believes a file's own claim that the scripts in its outputs are safe to run.
      for (const cell of model.content.cells) (cell.metadata ??= {}).trusted = !isStored;
      return model;
    }
    if (isPublished && !isStored && !options.format) {
      // JupyterLite would decode a data file as UTF-8, which corrupts any other encoding.
      const bytes = await (await fetchPublished(`files/${relativePath}`)).arrayBuffer();
      const content = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
      return { ...(await get(path)), format: "base64", content };
    }
    return get(path, options);
  }

  /** @type {(save: Function, path: string, model: any) => Promise<any>} */
  async #saveFile(save, path, model) {
    const published = model.format === "json" && !model.chunk && this.#publishedNotebooks.get(path);
    if (published && serializeWork(published) === serializeWork(model.content)) {
      await this.#drive.forgetPath(path);
      return this.#drive.get(path);
    }
    // Without this request, a browser that is short of space may delete the learner's work.
    this.#persistenceRequest ??= navigator.storage?.persist();
    return save(path, model);
  }
}
