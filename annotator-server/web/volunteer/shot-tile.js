// One picture that waits to be sent, shown exactly as it would leave.

import { chooseBlackout } from "../../../lib/web/blackout.js";
import { messageOf } from "../../../lib/web/dialog.js";
import { fill, h } from "../../../lib/web/dom.js";
import { falseColour } from "../../../lib/web/false-colour.js";
import { button, iconButton } from "../../../lib/web/widgets.js";
import { lazyPicture } from "../shared.js";
import { develop } from "./shot.js";

const THUMBNAIL_WIDTH = 480;

/**
 * The picture, with its depth in one corner to show that the two belong together.
 * @param {import("./shot.js").Shot} shot
 */
async function preview(shot) {
  const { color, depth } = await develop(shot);
  const canvas = new OffscreenCanvas(
    THUMBNAIL_WIDTH,
    Math.ceil((THUMBNAIL_WIDTH * color.height) / color.width),
  );
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { width, height } = canvas;
  context.drawImage(color, 0, 0, width, height);
  context.drawImage(
    await createImageBitmap(falseColour(depth)),
    0.72 * width,
    0.72 * height,
    0.28 * width,
    0.28 * height,
  );
  return canvas.convertToBlob({ type: "image/jpeg" });
}

export class ShotTile {
  #picture = h("div");
  #problem = h("p", { class: "problem", role: "alert" });

  /**
   * @param {import("./pairing.js").Pair} pair
   * @param {string} id of the upload; sending it again makes no duplicate
   * @param {(tile: ShotTile) => void} remove
   */
  constructor(pair, id, remove) {
    /** @type {import("./shot.js").Shot} */
    this.shot = { ...pair, regions: [] };
    this.id = id;
    this.element = h(
      "div",
      { class: "tile" },
      this.#picture,
      h(
        "div",
        { class: "tile-text" },
        h(
          "b",
          { class: "clipped", title: `${pair.color.path} and ${pair.depth.path}` },
          pair.color.file.name,
        ),
        this.#problem,
        h(
          "div",
          { class: "row" },
          button("Black out", () => this.#blackOut(), { class: "small grow", icon: "blackout" }),
          iconButton("trash", "Leave out", () => remove(this), { class: "quiet square small" }),
        ),
      ),
    );
    this.#draw();
  }

  /** @param {string} message */
  showProblem(message) {
    fill(this.#problem, message);
  }

  #draw() {
    const load = () =>
      preview(this.shot).catch((error) => {
        this.showProblem(messageOf(error));
        throw error;
      });
    fill(this.#picture, lazyPicture(load, this.shot.color.file.name));
  }

  async #blackOut() {
    const regions = await chooseBlackout(await createImageBitmap((await develop(this.shot)).color));
    if (!regions) return;
    this.shot.regions.push(...regions);
    this.#draw();
  }
}
