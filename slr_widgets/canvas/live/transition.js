// Plays the tweens that Python describes in transition.py.

import { paintLayer, readFloats } from "./painting.js";

/** @typedef {{layer: string, delayMs: number, durationMs: number}} Tween */

const OFF_PANEL = -10; // scene.py puts the dots that are outside the axes here

/** @type {(start: Float32Array, end: Float32Array, progress: number) => Float32Array} */
function interpolateCoordinates(start, end, progress) {
  if (progress >= 1) return end;
  if (start.length !== end.length) return start;
  const weight = progress ** 2 * (3 - 2 * progress);
  return end.map((to, i) => {
    const from = start[i];
    const isContinuous = !Number.isNaN(from) && from !== OFF_PANEL && to !== OFF_PANEL;
    return isContinuous ? from + weight * (to - from) : to;
  });
}

/** Returns a function that ends the transition at once.
 * @type {(canvas: HTMLElement, tweens: Tween[], buffers: DataView[]) => () => void} */
export function playTransition(canvas, tweens, buffers) {
  const coordinates = buffers.map(readFloats);
  const startTime = performance.now();
  const totalMs = Math.max(0, ...tweens.map((tween) => tween.delayMs + tween.durationMs));
  let frameId = 0;

  function paintTweens(elapsedMs = performance.now() - startTime) {
    for (const [i, { layer, delayMs, durationMs }] of tweens.entries()) {
      const progress = Math.max(elapsedMs - delayMs, 0) / Math.max(durationMs, 1);
      const [start, end] = coordinates.slice(2 * i);
      paintLayer(canvas, layer, interpolateCoordinates(start, end, progress));
    }
    observer.takeRecords();
  }

  function finishTransition() {
    if (!frameId) return;
    cancelAnimationFrame(frameId);
    frameId = 0;
    observer.disconnect();
    paintTweens(Infinity);
  }

  function paintFrame() {
    if (performance.now() - startTime >= totalMs) return finishTransition();
    paintTweens();
    frameId = requestAnimationFrame(paintFrame);
  }

  // bqplot draws the final scene at a time of its own, which must not reach the screen early.
  const observer = new MutationObserver(() => paintTweens());
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    observer.observe(canvas, { subtree: true, attributeFilter: ["d", "transform", "data-layer"] });
    frameId = requestAnimationFrame(paintFrame);
  }
  return finishTransition;
}
