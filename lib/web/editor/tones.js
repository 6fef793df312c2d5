// Which rendering of the picture is shown: as taken, brightened, or its depth in false colour.

import { decodeDepthPng } from "../depth-png.js";
import { falseColour } from "../false-colour.js";

// A gamma below 1 lifts the shadows and, unlike a gain, burns out nothing.
const GAMMAS = [1, 0.65, 0.42];

/**
 * @param {ImageBitmap} picture
 * @param {number} gamma
 */
function brightened(picture, gamma) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, picture.width, picture.height);
  const curve = Uint8ClampedArray.from({ length: 256 }, (_, value) => 255 * (value / 255) ** gamma);
  const { data } = pixels;
  for (let i = 0; i < data.length; i++) data[i] = curve[data[i] ?? 0] ?? 0;
  context.putImageData(pixels, 0, 0);
  return canvas;
}

export class Tones {
  /** 0 is as taken. It carries over to the next picture, since a dark screen darkens them all. */
  brightness = 0;
  /** @type {{picture: ImageBitmap, lit?: CanvasImageSource, depth?: ImageBitmap} | null} */
  #current = null;
  /** @type {(() => Promise<Blob>) | undefined} */
  #fetchDepth;
  showsDepth = false;

  get hasDepth() {
    return this.#fetchDepth !== undefined;
  }

  /** @returns {CanvasImageSource | undefined} */
  get shown() {
    const current = this.#current;
    if (this.showsDepth && current?.depth) return current.depth;
    if (!current || !this.brightness) return current?.picture;
    current.lit ??= brightened(current.picture, GAMMAS[this.brightness] ?? 1);
    return current.lit;
  }

  /**
   * @param {ImageBitmap} picture
   * @param {() => Promise<Blob>} [fetchDepth]
   */
  load(picture, fetchDepth) {
    this.#current = { picture };
    this.#fetchDepth = fetchDepth;
    this.showsDepth = false;
  }

  cycleBrightness() {
    this.brightness = (this.brightness + 1) % GAMMAS.length;
    this.showsDepth = false;
    delete this.#current?.lit;
  }

  async toggleDepth() {
    const current = this.#current;
    if (!current || !this.#fetchDepth) return;
    current.depth ??= await createImageBitmap(falseColour(await decodeDepthPng(await this.#fetchDepth())));
    if (current === this.#current) this.showsDepth = !this.showsDepth;
  }
}
