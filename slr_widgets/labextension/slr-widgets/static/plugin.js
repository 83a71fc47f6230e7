// The plugin: connects each notebook that is opened to the other modules.

import { cacheFavicons } from "./favicons.js";
import { hideFoldedSources } from "./folded-sources.js";
import { loadPackages, settingregistry } from "./jupyterlab.js";
import { LessonRunner } from "./lesson-runner.js";
import { interceptCellRequests } from "./requests.js";
import { storeStaticImages } from "./static-images.js";
import { WorkStorage } from "./storage.js";
import { loadLessonTrust, PLUGIN_ID } from "./trust.js";
import { markDisconnectedWidgets, removeDeadWidgetViews } from "./widget-outputs.js";

/** @import { JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application" */
/** @import { NotebookPanel } from "@jupyterlab/notebook" */
/** @import { ISettingRegistry } from "@jupyterlab/settingregistry" */

/** Several panels can show one document, which must execute and save only once. */
const connectedContexts = new WeakSet();

/**
 * @param {(packageName: string) => Promise<unknown>} importShared
 * @returns {Promise<JupyterFrontEndPlugin<void>>}
 */
export async function createPlugin(importShared) {
  await loadPackages(importShared);
  return {
    id: PLUGIN_ID,
    description: "Executes published slr-widgets lessons on open, and saves learners' work.",
    autoStart: true,
    requires: [settingregistry.ISettingRegistry],
    activate: activatePlugin,
  };
}

/**
 * @param {JupyterFrontEnd} app
 * @param {ISettingRegistry} settings
 */
function activatePlugin(app, settings) {
  const href = new URL("style.css", import.meta.url).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  void cacheFavicons();
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew(widget) {
      const panel = /** @type {NotebookPanel} */ (widget);
      hideFoldedSources(panel);
      onKernelLost(panel, () => markDisconnectedWidgets(panel));
      if (!connectedContexts.has(panel.context)) {
        connectedContexts.add(panel.context);
        storeStaticImages(panel.context);
        // The static site's progress line, and the tests, wait on this attribute.
        panel.node.dataset.slrExecution = "running";
        void connectNotebook(panel, settings).finally(() => {
          panel.node.dataset.slrExecution = "finished";
        });
      }
    },
  });
}

/**
 * @param {NotebookPanel} panel
 * @param {ISettingRegistry} settings
 */
async function connectNotebook(panel, settings) {
  const { context } = panel;
  const storage = new WorkStorage(context);
  /** @type {LessonRunner | undefined} */
  let runner;

  interceptCellRequests(context.sessionContext, (content, metadata) => {
    // A downloaded lesson has no published copy, but carries this flag. It executes nothing.
    const isLesson = Boolean(runner || context.model.getMetadata("slr_widgets")?.keep_plot_edits);
    metadata.slr_widgets_client = storage.describeClient(isLesson);
    if (isLesson) content.stop_on_error = false;
    runner?.recordExecution(String(metadata.cellId), content.code);
  });

  const trustPromise = loadLessonTrust(context.path, settings);
  await context.ready;
  const liveViewCountPromise = removeDeadWidgetViews(context);
  const trust = await trustPromise;
  if (!trust) return;
  const lessonRunner = (runner = new LessonRunner(panel, trust, storage));
  onKernelLost(panel, () => lessonRunner.offerRerun());
  await lessonRunner.executeOnOpen(await liveViewCountPromise);
}

/**
 * Call `callback` when the panel's kernel restarts, dies or is replaced.
 * @param {NotebookPanel} panel
 * @param {() => void} callback
 */
function onKernelLost(panel, callback) {
  const { statusChanged, kernelChanged } = panel.sessionContext;
  statusChanged.connect((_, status) => {
    if (["restarting", "autorestarting", "dead"].includes(status)) callback();
  }, panel);
  kernelChanged.connect((_, { oldValue }) => oldValue && callback(), panel);
}
