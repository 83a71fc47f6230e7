// A module federation container, written by hand so that the extension needs no build step.
// JupyterLab loads it as a classic script, calls `init`, and then calls `get`.
(() => {
  const scriptUrl = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  /** @type {Record<string, Record<string, {get(): Promise<() => unknown>}>>} */
  let sharedScope;

  /** @param {string} packageName A singleton package of the application. */
  async function importShared(packageName) {
    const [provider] = Object.values(sharedScope[packageName]);
    return (await provider.get())();
  }

  const container = {
    /** @param {typeof sharedScope} scope */
    init(scope) {
      sharedScope = scope;
    },
    async get() {
      const { createPlugin } = await import(new URL("plugin.js", scriptUrl).href);
      const plugin = await createPlugin(importShared);
      return () => ({ __esModule: true, default: plugin });
    },
  };
  const globals = /** @type {{_JUPYTERLAB?: Record<string, unknown>}} */ (globalThis);
  (globals._JUPYTERLAB ??= {})["slr-widgets"] = container;
})();
