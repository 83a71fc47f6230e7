// Marks the cells whose source style.css removes from view for as long as they are folded.

/** @import { NotebookPanel } from "@jupyterlab/notebook" */

const HIDDEN_SOURCE_CLASS = "slr-hidden-source";
const HIDE_INPUT_TAG = "hide-input";
const EXERCISE_CALL = /\bslr\.(Question|ResponseBox|Progress)\(/;

/** @param {NotebookPanel} panel */
export function hideFoldedSources(panel) {
  function updateClasses() {
    for (const cell of panel.content.widgets) {
      const tags = cell.model.getMetadata("tags");
      const hasTag = Array.isArray(tags) && tags.includes(HIDE_INPUT_TAG);
      const isFolded = cell.model.getMetadata("jupyter")?.source_hidden || cell.inputHidden;
      const isHidden = isFolded && (hasTag || EXERCISE_CALL.test(cell.model.sharedModel.getSource()));
      cell.toggleClass(HIDDEN_SOURCE_CLASS, Boolean(isHidden));
    }
  }
  void panel.context.ready.then(() => {
    updateClasses();
    panel.content.modelContentChanged.connect(updateClasses);
  });
}
