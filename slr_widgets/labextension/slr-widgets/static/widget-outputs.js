// Handles outputs that point to a widget model which no longer exists in the kernel.

import { cells, getCodeCells } from "./jupyterlab.js";

/** @import { ISessionContext } from "@jupyterlab/apputils" */
/** @import { ICodeCellModel } from "@jupyterlab/cells" */
/** @import { DocumentRegistry } from "@jupyterlab/docregistry" */
/** @import { IDisplayData } from "@jupyterlab/nbformat" */
/** @import { INotebookModel, NotebookPanel } from "@jupyterlab/notebook" */

const VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
const NOTICE_CLASS = "slr-disconnected-notice";
const NOTICE_TEXT =
  "Python has stopped or restarted, so this is no longer live. Choose Run, then Run All Cells.";

/**
 * Show each widget output's static fallback, then restore the views whose models exist.
 * Return the number of those views.
 * @param {DocumentRegistry.IContext<INotebookModel>} context
 */
export async function removeDeadWidgetViews({ model: notebook, sessionContext }) {
  const codeCells = getCodeCells(notebook);
  const usesPackage = codeCells.some((cell) => cell.sharedModel.getSource().includes("slr_widgets"));
  // If the notebook stores widget state, ipywidgets creates the models from it.
  if (!usesPackage || notebook.getMetadata("widgets")) return 0;
  const views = preserveDirtyFlag(notebook, () => codeCells.flatMap(removeWidgetViews));
  if (!views.length) return 0;

  const modelIds = await fetchWidgetModelIds(sessionContext);
  const liveViews = views.filter(({ modelId }) => modelIds.has(modelId));
  preserveDirtyFlag(notebook, () => {
    for (const { cell, index, output, fallback } of liveViews) {
      if (cell.isDisposed || cell.outputs.get(index) !== fallback) continue;
      cell.outputs.set(index, output);
      // Only this kernel can have produced an output that contains one of its random model ids.
      cell.trusted = true;
    }
  });
  return liveViews.length;
}

/** @param {ISessionContext} sessionContext */
export async function fetchWidgetModelIds(sessionContext) {
  await sessionContext.ready;
  const request = { target_name: "jupyter.widget" };
  const reply = await sessionContext.session?.kernel?.requestCommInfo(request);
  return new Set(reply?.content.status === "ok" ? Object.keys(reply.content.comms) : []);
}

/**
 * Put a notice on each rendered widget. It disappears with the output when the cell executes.
 * @param {NotebookPanel} panel
 */
export function markDisconnectedWidgets(panel) {
  for (const cell of panel.content.widgets.filter((cell) => cell instanceof cells.CodeCell)) {
    for (const output of cell.node.querySelectorAll(".jp-OutputArea-output:has(.slr-widget)")) {
      if (output.querySelector(`.${NOTICE_CLASS}`)) continue;
      const properties = { className: NOTICE_CLASS, role: "alert", textContent: NOTICE_TEXT };
      output.prepend(Object.assign(document.createElement("p"), properties));
    }
  }
}

/**
 * Remove the widget view from each output of `cell`, and return what is needed to restore it.
 * @param {ICodeCellModel} cell
 */
function removeWidgetViews(cell) {
  return cell.outputs.toJSON().flatMap((output, index) => {
    const { [VIEW_MIME_TYPE]: view, ...data } = /** @type {IDisplayData} */ (output).data ?? {};
    if (!view) return [];
    cell.outputs.set(index, { ...output, data });
    const modelId = /** @type {{model_id: string}} */ (view).model_id;
    return [{ cell, index, output, modelId, fallback: cell.outputs.get(index) }];
  });
}

/**
 * @template T
 * @param {INotebookModel} notebook
 * @param {() => T} changeOutputs
 */
function preserveDirtyFlag(notebook, changeOutputs) {
  const wasDirty = notebook.dirty;
  const result = changeOutputs();
  notebook.dirty = wasDirty;
  return result;
}
