// What the files cannot say for themselves: the room, the unit of depth, and the lens.

import { fill, h } from "../../../lib/web/dom.js";
import { field, select } from "../../../lib/web/widgets.js";
import { develop, medianReading } from "./shot.js";

/** @type {[unitsPerMetre: number, label: string][]} */
const UNITS = [
  [1000, "Millimetres (Kinect, RealSense, phones)"],
  [5000, "5,000 to the metre (TUM)"],
  [6553.5, "65,535 to 10 metres (B3DO)"],
  [4000, "4,000 to the metre (RealSense L515)"],
  [10000, "10,000 to the metre (RealSense D405)"],
];

export class CameraFields {
  #scene = h("input", { required: true, maxlength: 200, pattern: ".*\\S.*", placeholder: "Kitchen" });
  // A wrong unit would make every size wrong without a sign, so none is chosen beforehand.
  #unit = select([["", "Choose…"], ...UNITS], { required: true, onchange: () => this.#check() });
  #focal = h("input", { type: "number", min: 1, step: "any" });
  #hint = h("span");
  #median = 0;
  element = h(
    "div",
    { class: "columns", style: { "--column": "14rem" } },
    field("Room", this.#scene, "One room at a time. Its name is never published."),
    field("Unit of depth", this.#unit, this.#hint),
    field(
      "Focal length in pixels (optional)",
      this.#focal,
      "Of the colour file as it is. Without it, objects cannot be measured.",
    ),
  );

  get unitsPerMetre() {
    return Number(this.#unit.value);
  }

  /**
   * Shows what the chosen unit would mean for this shot.
   * @param {import("./shot.js").Shot} shot
   */
  async tryOn(shot) {
    // A pair that cannot be read says so on its own tile.
    this.#median = await develop(shot).then(
      ({ depth }) => medianReading(depth),
      () => 0,
    );
    this.#check();
  }

  #check() {
    const metres = this.#median / this.unitsPerMetre;
    const known = metres > 0 && Number.isFinite(metres);
    fill(
      this.#hint,
      known
        ? `Then things in the first picture are about ${metres.toFixed(1)} m away. Is that right?`
        : "Your camera's manual or app says which.",
    );
  }

  /** @param {{width: number, height: number, shrink: number}} size of the picture as it is sent */
  meta({ width, height, shrink }) {
    const focal = this.#focal.valueAsNumber * shrink;
    const lens = focal > 0 && {
      fx: focal,
      fy: focal,
      cx: (width - 1) / 2,
      cy: (height - 1) / 2,
      intrinsics: "imported",
    };
    return { scene: this.#scene.value.trim(), calibration: "imported", ...lens };
  }
}
