// Downloads Python once, and keeps a worker started ahead of JupyterLite's next kernel.
import { fetchPublished, showProgress, SITE_URL } from "./page.js";

/** @typedef {{lock: object, deferredPackages: Record<string, string>, archives: Record<string, Blob>}} Runtime */

const NativeWorker = Worker;
/** @type {Promise<Runtime>} */
let runtimeDownloaded;
/** @type {ReturnType<typeof startWorker> | undefined} */
let spareWorker;

async function downloadRuntime() {
  const manifest = await (await fetchPublished("python/runtime.json")).json();
  /** @type {Record<string, {url: string, size: number}>} */
  const archives = manifest.archives;
  const totalBytes = Object.values(archives).reduce((sum, { size }) => sum + size, 0);
  const text = `Downloading Python (${Math.round(totalBytes / 1e6)} MB). You can read on.`;
  let receivedBytes = 0;
  const abortController = new AbortController();
  const abortDownloads = (/** @type {unknown} */ error) => {
    abortController.abort();
    throw error;
  };
  const downloads = Object.entries(archives).map(async ([name, { url }]) => {
    const response = await fetch(new URL(`python/${url}`, SITE_URL), { signal: abortController.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} for ${url}`);
    const counter = new TransformStream({
      transform(chunk, controller) {
        receivedBytes += chunk.length;
        if (!abortController.signal.aborted) showProgress(text, receivedBytes / totalBytes);
        controller.enqueue(chunk);
      },
    });
    const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return [name, new Blob([await new Response(stream).arrayBuffer()])];
  });
  const blobs = Object.fromEntries(await Promise.all(downloads).catch(abortDownloads));
  showProgress("Starting Python. You can read on.");
  return { ...manifest, archives: blobs };
}

function startWorker() {
  const worker = new NativeWorker(new URL("worker.js", import.meta.url), { type: "module" });
  const started = new Promise((resolve, reject) => {
    runtimeDownloaded.then((slrRuntime) => worker.postMessage({ slrRuntime }), reject);
    worker.addEventListener("error", ({ message }) => reject(message ?? "a script did not load"));
    worker.addEventListener("message", ({ data }) => {
      if (data.slrStarted) resolve(undefined);
      if (data.slrError) reject(data.slrError);
    });
  });
  return { worker, started };
}

/** Start the next kernel's worker, if there is none. Resolve when its Python has started. */
export function startSpareWorker() {
  return (spareWorker ??= startWorker()).started;
}

/**
 * Make JupyterLite take its kernels' workers from this module.
 * @param {Promise<unknown>} downloadAllowed
 */
export function installKernelWorkers(downloadAllowed) {
  runtimeDownloaded = downloadAllowed.then(downloadRuntime);
  // On an isolated page, JupyterLite would use another worker script and protocol.
  Object.defineProperty(window, "crossOriginIsolated", { value: false });
  window.Worker = new Proxy(NativeWorker, {
    construct(_, [url, options]) {
      if (!String(url).includes("/comlink.worker.")) return new NativeWorker(url, options);
      const { worker } = spareWorker ?? startWorker();
      spareWorker = undefined;
      return worker;
    },
  });
}
