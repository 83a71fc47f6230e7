// Executes the trusted cells of a published lesson.

import { apputils, cells } from "./jupyterlab.js";
import { METADATA_KEY } from "./storage.js";
import { fetchWidgetModelIds } from "./widget-outputs.js";

/** @import { CodeCell } from "@jupyterlab/cells" */
/** @import { NotebookPanel } from "@jupyterlab/notebook" */
/** @import { WorkStorage } from "./storage.js" */
/** @import { LessonTrust } from "./trust.js" */

const SKIPPED_CLASS = "slr-skipped-cell";

/**
 * @param {CodeCell} cell
 * @returns {[cellId: string, source: string]}
 */
function getCellSource({ model }) {
  return [model.id, model.sharedModel.getSource()];
}

export class LessonRunner {
  #panel;
  #trust;
  #storage;
  /** The cells that the current run has yet to execute. @type {Set<CodeCell>} */
  #pendingCells = new Set();
  #notificationId = "";

  /**
   * @param {NotebookPanel} panel
   * @param {LessonTrust} trust
   * @param {WorkStorage} storage
   */
  constructor(panel, trust, storage) {
    this.#panel = panel;
    this.#trust = trust;
    this.#storage = storage;
    panel.disposed.connect(() => this.#dismissNotification());
    // The file must point to the live widgets, or a reload could not show them.
    panel.sessionContext.iopubMessage.connect((_, { header }) => {
      const isOutput = ["execute_result", "display_data"].includes(header.msg_type);
      if (isOutput && !this.#pendingCells.size) storage.scheduleSave();
    }, panel);
  }

  /**
   * Execute the lesson, unless its kernel has already done so.
   * @param {number} liveViewCount The number of outputs whose widget exists in the kernel.
   */
  async executeOnOpen(liveViewCount) {
    // A git repository hands out the responses that the teacher saved while writing the lesson.
    for (const { model } of this.#codeCells) {
      const record = model.getMetadata(METADATA_KEY);
      if (this.#trust.isPublisherRecord(model.id, record)) model.deleteMetadata(METADATA_KEY);
    }
    await this.#panel.sessionContext.ready;
    const kernel = this.#panel.sessionContext.session?.kernel;
    // The notebook's metadata chooses the kernel, and the trusted code is Python.
    if (!kernel || (await kernel.info).language_info.name !== "python") return;
    const request = { code: "", silent: true, store_history: false };
    const { content } = await kernel.requestExecute(request).done;
    const trustedCells = this.#trustedCells;
    // A teacher's update can change a cell while the kernel keeps running.
    const hasExecuted =
      (content.execution_count ?? 0) >= trustedCells.length &&
      trustedCells.every((cell) => this.#trust.wasExecuted(...getCellSource(cell)));
    // If the kernel has widgets but the file shows none, the file was replaced or never saved.
    const isCurrent =
      hasExecuted &&
      (liveViewCount > 0 || !(await fetchWidgetModelIds(this.#panel.sessionContext)).size);
    if (!isCurrent) await this.#executeTrustedCells();
  }

  /**
   * Note that a cell's execute request is being sent, by this class or by the user.
   * @param {string} cellId
   * @param {string} source
   */
  recordExecution(cellId, source) {
    this.#trust.addExecutedCells([[cellId, source]]);
    this.#dismissNotification();
    const cell = this.#codeCells.find(({ model }) => model.id === cellId);
    if (!cell) return;
    cell.removeClass(SKIPPED_CLASS);
    this.#pendingCells.delete(cell);
  }

  /** End any run, because the kernel is gone, and offer to start another. */
  offerRerun() {
    this.#pendingCells.clear();
    this.#showNotification("Python has stopped or restarted.", "Run the lesson", async () => {
      const { sessionContext } = this.#panel;
      if (!sessionContext.session?.kernel) await sessionContext.startKernel();
      await this.#executeTrustedCells();
    });
  }

  get #codeCells() {
    return this.#panel.content.widgets
      .filter((cell) => cell instanceof cells.CodeCell)
      .filter((cell) => cell.model.sharedModel.getSource().trim());
  }

  get #trustedCells() {
    return this.#codeCells.filter((cell) => this.#isTrusted(cell));
  }

  /** @param {CodeCell} cell */
  #isTrusted(cell) {
    return this.#trust.isTrusted(...getCellSource(cell));
  }

  /** One request at a time: cells keep their static output until their turn, and drags get in. */
  async #executeTrustedCells() {
    const pendingCells = (this.#pendingCells = new Set(this.#codeCells));
    this.#trust.addExecutedCells(this.#trustedCells.map(getCellSource));
    let skippedCount = 0;
    for (const cell of pendingCells) {
      if (cell.isDisposed) continue;
      if (!this.#isTrusted(cell)) {
        cell.addClass(SKIPPED_CLASS);
        skippedCount += 1;
        continue;
      }
      // The promise rejects if the user executes the same cell, or the kernel restarts.
      const reply = await cells.CodeCell.execute(cell, this.#panel.sessionContext).catch(() => {});
      const errorName = reply?.content.status === "error" && reply.content.ename;
      if (errorName === "KeyboardInterrupt") {
        this.#offerRunAll("You interrupted the lesson, so its later cells have not run.");
        break;
      }
      // The remaining cells probably depend on a skipped one too, so keep their static outputs.
      if (errorName === "NameError" && skippedCount) break;
    }
    pendingCells.clear();
    if (skippedCount) {
      this.#offerRunAll("The marked cells did not run: their code is not from the lesson.");
    }
    await this.#storage.saveNotebook();
  }

  /** @param {string} message */
  #offerRunAll(message) {
    this.#showNotification(message, "Run all cells", async () => {
      this.#trust.addExecutedCells(this.#codeCells.map(getCellSource));
      await this.#executeTrustedCells();
    });
  }

  /**
   * @param {string} message
   * @param {string} label The text of the button that calls `callback`.
   * @param {() => void} callback
   */
  #showNotification(message, label, callback) {
    const { Notification } = apputils;
    const text = `${this.#panel.title.label}: ${message}`;
    // A restart is signalled more than once.
    const isShown = Notification.manager.notifications.some((it) => it.message === text);
    if (isShown || this.#panel.isDisposed) return;
    this.#dismissNotification();
    this.#notificationId = Notification.info(text, {
      autoClose: false,
      actions: [{ label, callback, displayType: "accent" }],
    });
  }

  #dismissNotification() {
    if (this.#notificationId) apputils.Notification.dismiss(this.#notificationId);
    this.#notificationId = "";
  }
}
