// Requests to controller.py, and the time that they take.

/**
 * @typedef {import("./painting.js").Pair} Pair
 * @typedef {{viewId: string, layer: string, termCount: number, coefficients: Float32Array}} Patch
 * @typedef {{pageId: string, requestId: number, kernelMs: number, appliedOffset?: Pair,
 *   snapSteps?: Pair, snapOffsets?: Pair, patches?: Patch[], tooltip?: string,
 *   announcement?: string, panel?: string, position?: Pair}} KernelResponse
 * @typedef {{id: number, type: string, sentAt: number, drag?: import("./drag.js").Drag}} KernelRequest
 */

const MAX_PIPELINE_DEPTH = 4;
const MIN_REQUEST_INTERVAL_MS = 25;

export class Connection {
  pageId = Math.random().toString(36).slice(2);
  /** The requests that have no response yet, oldest first. @type {KernelRequest[]} */
  pendingRequests = [];
  #requestId = 0;
  #networkMs = Infinity;
  #kernelMs = 0;

  /** @param {import("@anywidget/types").AnyModel} model */
  constructor(model) {
    this.model = model;
  }

  /** @type {(type: string, fields?: object, drag?: KernelRequest["drag"]) => void} */
  sendRequest(type, fields, drag) {
    const id = ++this.#requestId;
    this.pendingRequests.push({ id, type, drag, sentAt: performance.now() });
    try {
      this.model.send({ type, pageId: this.pageId, requestId: id, ...fields });
    } catch {
      // The kernel has stopped. The request stays pending, so the timeout reports it.
    }
  }

  /** Returns the request that `response` answers, and drops it and all earlier ones.
   * @type {(response: KernelResponse) => KernelRequest | undefined} */
  resolveRequest({ pageId, requestId, kernelMs }) {
    const index = this.pendingRequests.findIndex(({ id }) => id === requestId);
    if (pageId !== this.pageId || index < 0) return;
    const request = this.pendingRequests.splice(0, index + 1)[index];
    this.#networkMs = Math.min(this.#networkMs, performance.now() - request.sentAt - kernelMs);
    this.#kernelMs = kernelMs;
    return request;
  }

  /** On a slow network, evenly spaced requests overlap, but never so that the kernel queues them.
   * @type {(allowsOverlap: boolean) => boolean} */
  canSendDragRequest(allowsOverlap) {
    const requests = this.pendingRequests.filter(({ drag }) => drag);
    if (!requests.length) return true;
    const intervalMs = Math.max(MIN_REQUEST_INTERVAL_MS, 2 * this.#kernelMs);
    const depth = Math.min(Math.floor(this.#networkMs / intervalMs), MAX_PIPELINE_DEPTH);
    const idleMs = performance.now() - requests[requests.length - 1].sentAt;
    return allowsOverlap && requests.length < depth && idleMs >= this.#networkMs / depth;
  }
}
