// The JupyterLab plugin that connects the page's header to the application.
import { wrapKernelFactory } from "./kernel-factory.js";
import { pythonStarted } from "./main.js";
import { Navigation } from "./navigation.js";
import { fetchPublished, getElement, getRequestedPath, runAction, showNotice } from "./page.js";
import { WorkStorage } from "./storage.js";
import { WorkActions } from "./work.js";

const REQUIRED_TOKENS = {
  IDocumentManager: "@jupyterlab/docmanager",
  IDefaultDrive: "@jupyterlab/services",
  IKernelSpecs: "@jupyterlite/services",
  IServiceWorkerManager: "@jupyterlite/apputils",
};

/**
 * Show one document below the menus, without JupyterLab's title row and side bars.
 * @param {any} shell
 */
function simplifyLayout(shell) {
  shell.mode = "single-document";
  shell.collapseLeft();
  for (const side of ["left", "right"]) shell.toggleSideTabBarVisibility(side);
  const [topWidget] = shell.widgets("top");
  topWidget.parent.hide();
}

/**
 * @param {any} shell
 * @param {WorkActions} work
 */
function connectMenu(shell, work) {
  const upload = /** @type {HTMLInputElement} */ (getElement("site-upload"));
  upload.onchange = async () => {
    await runAction(() => work.restoreFiles([...(upload.files ?? [])]));
    upload.value = "";
  };
  /** @type {Record<string, () => unknown>} */
  const actions = {
    downloadNotebook: () => work.downloadNotebook(),
    downloadAllWork: () => work.downloadAllWork(),
    chooseFiles: () => upload.click(),
    resetNotebook: () => work.resetNotebook(),
    toggleFiles: () => (shell.leftCollapsed ? shell.activateById("filebrowser") : shell.collapseLeft()),
  };
  const menu = getElement("site-menu");
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = () => {
      menu.hidePopover();
      runAction(actions[button.dataset.action ?? ""]);
    };
  }
  getElement("site-menu-button").removeAttribute("disabled");
}

/** @param {any} sharedScope JupyterLab's module federation scope. */
export async function createPlugin(sharedScope) {
  const requires = await Promise.all(
    Object.entries(REQUIRED_TOKENS).map(async ([token, packageName]) => {
      const [provider] = Object.values(sharedScope[packageName]);
      return (await provider.get())()[token];
    }),
  );
  const paths = await (await fetchPublished("published.json")).json();
  return {
    id: "slr-site:plugin",
    autoStart: true,
    requires,
    /** @type {(...services: any[]) => void} */
    activate({ restored, shell }, documentManager, drive, kernelSpecs, serviceWorkerManager) {
      const storage = new WorkStorage(drive, paths);
      const navigation = new Navigation(shell, documentManager, pythonStarted, (widget) =>
        work.offerUpdate(widget.context),
      );
      /** @type {WorkActions} */
      const work = new WorkActions(shell, storage, navigation);
      restored.then(() => {
        simplifyLayout(shell);
        wrapKernelFactory(kernelSpecs, serviceWorkerManager);
        connectMenu(shell, work);
        navigation.openDocument(getRequestedPath()).catch((error) => showNotice(error.message));
      });
    },
  };
}
