// Python sends a widget's static image after its output, so that rendering it does not delay the
// first paint. Updating the output would render the widget again, so the image is added on saving.

import { getCodeCells } from "./jupyterlab.js";
import { interceptCellRequests } from "./requests.js";

/** @import { DocumentRegistry } from "@jupyterlab/docregistry" */
/** @import { INotebookModel } from "@jupyterlab/notebook" */

const VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json";

/** @type {(output: any) => string | undefined} */
const getModelId = (output) => output.data?.[VIEW_MIME_TYPE]?.model_id;

/** @param {DocumentRegistry.IContext<INotebookModel>} context */
export function storeStaticImages({ model: notebook, sessionContext }) {
  if (notebook.collaborative) return; // the server saves the notebook, without calling toJSON
  /** Base64 PNGs by model id. @type {Map<string | undefined, string>} */
  const images = new Map();

  interceptCellRequests(sessionContext, (_, metadata) => {
    metadata.slr_widgets_defers_images = true;
  });
  sessionContext.iopubMessage.connect((_, /** @type {any} */ message) => {
    const { modelId, staticImage } = message.content.data?.content ?? {};
    if (!staticImage) return;
    const outputs = getCodeCells(notebook).flatMap((cell) => cell.outputs.toJSON());
    const displayedIds = new Set(outputs.map(getModelId));
    for (const id of images.keys()) if (!displayedIds.has(id)) images.delete(id);
    images.set(modelId, staticImage);
    notebook.dirty = true;
  });

  const serializeNotebook = notebook.toJSON.bind(notebook);
  notebook.toJSON = () => {
    /** @type {any} */
    const content = serializeNotebook();
    for (const output of content.cells.flatMap((/** @type {any} */ cell) => cell.outputs ?? [])) {
      const image = images.get(getModelId(output));
      if (image) output.data = { ...output.data, "image/png": image };
    }
    return content;
  };
}
