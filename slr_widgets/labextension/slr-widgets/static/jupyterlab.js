// The application's own instances of the JupyterLab packages, and helpers for their objects.

/** @import { ICodeCellModel } from "@jupyterlab/cells" */
/** @import { INotebookModel } from "@jupyterlab/notebook" */

/** @type {typeof import("@jupyterlab/apputils")} */
export let apputils;
/** @type {typeof import("@jupyterlab/cells")} */
export let cells;
/** @type {typeof import("@jupyterlab/coreutils")} */
export let coreutils;
/** @type {typeof import("@jupyterlab/services")} */
export let services;
/** @type {typeof import("@jupyterlab/settingregistry")} */
export let settingregistry;

/** @param {(packageName: string) => Promise<any>} importShared */
export async function loadPackages(importShared) {
  const names = ["apputils", "cells", "coreutils", "services", "settingregistry"];
  [apputils, cells, coreutils, services, settingregistry] = await Promise.all(
    names.map((name) => importShared(`@jupyterlab/${name}`)),
  );
}

/** @param {INotebookModel} notebook */
export function getCodeCells(notebook) {
  return /** @type {ICodeCellModel[]} */ ([...notebook.cells].filter(({ type }) => type === "code"));
}
