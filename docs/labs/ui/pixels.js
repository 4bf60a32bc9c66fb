// Moving pictures between canvases and flat lists of ink from 0 to 1.
// Ink is white and lives in the alpha channel; the style sheet supplies the dark paper.

import { html } from "../../assets/tfguide/kit.js";

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));

/** @type {(side: number, attributes?: Record<string, string>) => HTMLCanvasElement} */
export const squareCanvas = (side, attributes = {}) =>
  html("canvas", { class: "lab-pixels", width: side, height: side, ...attributes });

/** @type {(canvas: HTMLCanvasElement, ink: ArrayLike<number>) => HTMLCanvasElement} */
export function paint(canvas, ink) {
  const image = new ImageData(canvas.width, canvas.height);
  image.data.fill(255);
  for (let i = 0; i < ink.length; i++) image.data[4 * i + 3] = 255 * ink[i];
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
export function inkOf(canvas) {
  const { data } = contextOf(canvas).getImageData(0, 0, canvas.width, canvas.height);
  const ink = new Float32Array(data.length / 4);
  for (let i = 0; i < ink.length; i++) ink[i] = data[4 * i + 3] / 255;
  return ink;
}
