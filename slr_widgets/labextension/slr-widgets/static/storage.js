// Writes the records that the kernel publishes to cell metadata, and saves the notebook.
// The kernel's side of this protocol is kernel/cell_execution.py and state/work_store.py.

import { apputils, getCodeCells } from "./jupyterlab.js";

/** @import { DocumentRegistry } from "@jupyterlab/docregistry" */
/** @import { INotebookModel } from "@jupyterlab/notebook" */
/** @import { KernelMessage } from "@jupyterlab/services" */

export const METADATA_KEY = "slr_widgets";
const RECORD_MIME_TYPE = "application/vnd.slr-widgets.record+json";
const SAVE_DELAY_MS = 400;
const READ_ONLY_WARNING =
  "This notebook is read-only, so your work is not saved. Choose File, then Save Notebook As.";
const CHECK_CALL = /^[^#\n]*\bcheck\(/m;

/**
 * Queue the saves of a document. JupyterLab does not, and can report a save that overlaps an
 * autosave or Ctrl+S as a change on disk.
 * @param {DocumentRegistry.Context} context
 */
function serializeSaves(context) {
  const save = context.save.bind(context);
  let lastSave = Promise.resolve();
  const saveUnlessDisposed = () => (context.isDisposed ? undefined : save());
  context.save = () => (lastSave = lastSave.then(saveUnlessDisposed, saveUnlessDisposed));
}

export class WorkStorage {
  #context;
  #clientId = Math.random().toString(36).slice(2);
  #lastSequenceNumber = 0;
  #isSaveScheduled = false;
  #hasWarnedReadOnly = false;

  /** @param {DocumentRegistry.IContext<INotebookModel>} context */
  constructor(context) {
    this.#context = context;
    serializeSaves(context);
    context.sessionContext.iopubMessage.connect((_, message) => this.#storeRecord(message));
  }

  /**
   * Return what the kernel must know about this notebook when it executes a cell.
   * @param {boolean} keepPlotEdits
   */
  describeClient(keepPlotEdits) {
    const codeCells = getCodeCells(this.#context.model);
    return {
      id: this.#clientId,
      sequence_number: this.#lastSequenceNumber,
      is_writable: this.#isWritable,
      keep_plot_edits: keepPlotEdits,
      cell_ids: codeCells.map(({ id }) => id),
      check_cell_ids: codeCells
        .filter((cell) => CHECK_CALL.test(cell.sharedModel.getSource()))
        .map(({ id }) => id),
    };
  }

  /** Save after `SAVE_DELAY_MS`. Calls within that interval share one save. */
  scheduleSave() {
    if (this.#isSaveScheduled) return;
    this.#isSaveScheduled = true;
    setTimeout(() => {
      this.#isSaveScheduled = false;
      void this.saveNotebook();
    }, SAVE_DELAY_MS);
  }

  async saveNotebook() {
    // JupyterLab shows its own dialog for a failure, and the document stays dirty.
    if (this.#isWritable) await this.#context.save().catch(() => {});
  }

  get #isWritable() {
    return Boolean(this.#context.contentsModel?.writable);
  }

  /** @param {KernelMessage.IMessage} message */
  #storeRecord({ header, parent_header: parentHeader, content }) {
    if (header.msg_type !== "update_display_data") return;
    const update = /** @type {{data: Record<string, any>}} */ (content).data[RECORD_MIME_TYPE];
    if (!update) return;
    this.#lastSequenceNumber = update.sequence_number;
    const cell = getCodeCells(this.#context.model).find(({ id }) => id === update.cell_id);
    if (!cell) return;
    const record = JSON.parse(update.record_json);
    if (record) cell.setMetadata(METADATA_KEY, record);
    else cell.deleteMetadata(METADATA_KEY);
    if (!this.#isWritable && !this.#hasWarnedReadOnly) {
      this.#hasWarnedReadOnly = true;
      apputils.Notification.warning(READ_ONLY_WARNING, { autoClose: false });
    }
    // With the notebook open in two windows, only the window in use saves.
    const clientId = this.#context.sessionContext.session?.kernel?.clientId;
    if (!("session" in parentHeader) || parentHeader.session === clientId) this.scheduleSave();
  }
}
