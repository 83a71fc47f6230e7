// Runs in a kernel's worker. It starts Python before JupyterLite asks for it, and takes the place
// of Pyodide's module.
import { START_UP_CODE } from "./start-up.js";

const PYODIDE_URL = new URL("../../python/", import.meta.url).href;

/** @type {Promise<import("./workers.js").Runtime>} */
const runtimeReceived = new Promise((resolve) => {
  addEventListener("message", ({ data }) => data.slrRuntime && resolve(data.slrRuntime));
});

const IMPORT_HOOK_CODE = `
import importlib, sys

class DeferredPackageFinder:
    def find_spec(self, name, path, target=None):
        if not install_deferred_package(name):
            return None
        importlib.invalidate_caches()
        return importlib.machinery.PathFinder.find_spec(name)

sys.meta_path.append(DeferredPackageFinder())
`;

/**
 * Download a file synchronously, since an import statement cannot wait for a promise.
 * @param {string} url
 * @returns {ArrayBuffer}
 */
function downloadFile(url) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(`${url} could not be loaded (HTTP ${request.status}).`);
  return request.response;
}

async function startPython() {
  const [{ loadPyodide }, { default: createPyodideModule }, runtime] = await Promise.all([
    import(`${PYODIDE_URL}pyodide.mjs`),
    import(`${PYODIDE_URL}pyodide.asm.mjs`),
    runtimeReceived,
  ]);
  const { lock, deferredPackages, archives } = runtime;
  // Pyodide has no option for its WebAssembly file, which the page has already downloaded.
  const networkFetch = fetch;
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (url, options) =>
    String(url) === `${PYODIDE_URL}pyodide.asm.wasm`
      ? new Response(archives.interpreter, { headers })
      : networkFetch(url, options);
  const pyodide = await loadPyodide({
    // Saved work arrives as JSON in a request's metadata, and null would otherwise be `jsnull`.
    convertNullToNone: true,
    createPyodideModule,
    indexURL: PYODIDE_URL,
    lockFileContents: lock,
    packageBaseUrl: PYODIDE_URL,
    stdLibURL: URL.createObjectURL(archives.stdlib),
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await archives.packages.arrayBuffer(), "zip", { extractDir });

  /** @param {string} name */
  function installDeferredPackage(name) {
    if (!Object.hasOwn(deferredPackages, name)) return false;
    const archive = downloadFile(PYODIDE_URL + deferredPackages[name]);
    pyodide.unpackArchive(archive, "zip", { extractDir: `${extractDir}/${name}` });
    return true;
  }
  const globals = pyodide.toPy({ install_deferred_package: installDeferredPackage });
  pyodide.runPython(IMPORT_HOOK_CODE + START_UP_CODE, { globals });
  return pyodide;
}

const pythonStarted = startPython();
pythonStarted.then(
  () => postMessage({ slrStarted: true }),
  (error) => postMessage({ slrError: String(error) }),
);

export const loadPyodide = () => pythonStarted;
