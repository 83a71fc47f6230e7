// The lesson page's entry point. It shows the preview and starts Python while JupyterLab loads.
import { installKernelWorkers, startSpareWorker } from "./workers.js";
import { documentSelect, getRequestedPath, showNotice, showProgress } from "./page.js";
import { showPreview } from "./preview.js";

/** A forced reload bypasses the service worker, through which kernels read and write files. */
async function reloadIfServiceWorkerBypassed() {
  const registration = await navigator.serviceWorker?.getRegistration();
  const isBypassed = registration?.active && !navigator.serviceWorker.controller;
  // The flag prevents a loop if a browser setting bypasses it on every load.
  const hasReloaded = sessionStorage.getItem("slr-site-reloaded");
  sessionStorage.setItem("slr-site-reloaded", isBypassed ? "yes" : "");
  if (isBypassed && !hasReloaded) location.reload();
}

reloadIfServiceWorkerBypassed();
documentSelect.value = getRequestedPath();
documentSelect.onchange = () => location.assign(`?${new URLSearchParams({ path: documentSelect.value })}`);

const previewShown = showPreview(getRequestedPath());
// The download waits for the text, with which it would compete on a slow connection.
installKernelWorkers(previewShown);

export const pythonStarted = startSpareWorker();
pythonStarted.catch((error) => {
  showProgress("");
  showNotice(
    `Python could not start (${error}). Check your connection, and that your browser is up to date.`,
    { "Try again": () => location.reload() },
  );
});
