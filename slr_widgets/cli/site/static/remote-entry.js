// The module federation container through which JupyterLab loads plugin.js.
(() => {
  /** @type {any} */
  let sharedScope;
  (/** @type {any} */ (window)._JUPYTERLAB ??= {})["slr-site"] = {
    init: (/** @type {any} */ scope) => void (sharedScope = scope),
    async get() {
      const plugin = await (await import("./plugin.js")).createPlugin(sharedScope);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
