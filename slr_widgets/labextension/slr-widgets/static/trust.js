// Decides which cells may execute on open. No content of the opened file is evidence: a cell is
// trusted only if the host published it at this path, or this user has executed it at this path.

import { coreutils, services } from "./jupyterlab.js";
import { METADATA_KEY } from "./storage.js";

/** @import { ICell, INotebookContent } from "@jupyterlab/nbformat" */
/** @import { ISettingRegistry } from "@jupyterlab/settingregistry" */
/** @typedef {Record<string, Record<string, string>>} SourcesByPathAndId */

export const PLUGIN_ID = "slr-widgets:plugin";
const SETTING_KEY = "executedCells";

/** Every write replaces the whole setting, so writes from all notebooks are serialized. */
let lastSettingsWrite = Promise.resolve();

/**
 * Return the trust for the lesson at `path`, or null if the host has published no such lesson.
 * @param {string} path
 * @param {ISettingRegistry} settings
 */
export async function loadLessonTrust(path, settings) {
  const notebook = await fetchPublishedNotebook(path);
  if (!Array.isArray(notebook?.cells)) return null;
  const executedCells = await readExecutedCells(settings).catch(() => undefined);
  return new LessonTrust(path, notebook.cells, executedCells?.[path] ?? {}, settings);
}

/**
 * @param {string} path
 * @returns {Promise<INotebookContent | null>}
 */
async function fetchPublishedNotebook(path) {
  const { PageConfig, URLExt } = coreutils;
  const { ServerConnection } = services;
  const urlPrefix = PageConfig.getOption("slrPublishedUrl");
  if (!urlPrefix) return null;
  const directoryUrl = new URL(urlPrefix, new URL(PageConfig.getBaseUrl(), location.href));
  const url = URLExt.join(directoryUrl.href, URLExt.encodeParts(path));
  // JupyterLite's service manager has settings that read the browser's storage. These do not.
  const serverSettings = ServerConnection.makeSettings();
  const response = await ServerConnection.makeRequest(url, { cache: "no-cache" }, serverSettings);
  // Some static hosts respond to a missing file with an HTML page and status 200.
  return response.ok ? response.json().catch(() => null) : null;
}

/** @param {ISettingRegistry} settings */
async function readExecutedCells(settings) {
  const { composite } = await settings.reload(PLUGIN_ID);
  return /** @type {SourcesByPathAndId} */ (composite[SETTING_KEY]);
}

export class LessonTrust {
  #path;
  #publishedCells;
  #executedSources;
  #settings;

  /**
   * @param {string} path
   * @param {ICell[]} publishedCells
   * @param {Record<string, string>} executedSources By cell id.
   * @param {ISettingRegistry} settings
   */
  constructor(path, publishedCells, executedSources, settings) {
    this.#path = path;
    this.#publishedCells = publishedCells.filter((cell) => cell.cell_type === "code");
    this.#executedSources = new Map(Object.entries(executedSources));
    this.#settings = settings;
  }

  /**
   * @param {string} cellId
   * @param {string} source
   */
  wasExecuted(cellId, source) {
    return this.#executedSources.get(cellId) === source;
  }

  /**
   * @param {string} cellId
   * @param {string} source
   */
  isTrusted(cellId, source) {
    return (
      this.wasExecuted(cellId, source) ||
      // Before nbformat 4.5 cells have no id, and JupyterLab assigns random ones.
      this.#publishedCells.some(
        (cell) => (cell.id ?? cellId) === cellId && [cell.source].flat().join("") === source,
      )
    );
  }

  /**
   * Return whether `record` was published with a cell that this user has never executed.
   * @param {string} cellId
   * @param {unknown} record
   */
  isPublisherRecord(cellId, record) {
    const published = this.#publishedCells.find(({ id }) => id === cellId)?.metadata?.[METADATA_KEY];
    if (!published || this.#executedSources.has(cellId)) return false;
    return JSON.stringify(published) === JSON.stringify(record);
  }

  /**
   * Trust these sources from now on. Published ones too, since the publisher may replace them.
   * @param {[cellId: string, source: string][]} cellSources
   */
  addExecutedCells(cellSources) {
    const added = cellSources.filter(([id, source]) => !this.wasExecuted(id, source));
    if (!added.length) return;
    for (const [id, source] of added) this.#executedSources.set(id, source);
    lastSettingsWrite = lastSettingsWrite
      .then(async () => {
        const stored = await readExecutedCells(this.#settings);
        const sources = { ...stored[this.#path], ...Object.fromEntries(added) };
        await this.#settings.set(PLUGIN_ID, SETTING_KEY, { ...stored, [this.#path]: sources });
      })
      .catch((error) => console.warn("slr-widgets could not store the executed cells.", error));
  }
}
