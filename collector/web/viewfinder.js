// The live pictures, or what keeps the camera from giving any.

import { fill, h } from "../../lib/web/dom.js";
import { icon } from "../../lib/web/icons.js";
import { copyField } from "../../lib/web/widgets.js";
import { api, ONCE, pause, state, watch } from "./state.js";

const FRAME_MS = 66;

/** @param {import("./state.js").Trouble | null} trouble */
function explanation(trouble) {
  if (!trouble) return [icon("camera"), h("h2", null, "Looking for the Kinect…")];
  return [
    icon("alert"),
    h("h2", null, trouble.cause),
    h("p", null, trouble.cure),
    trouble.command && copyField(trouble.command, "Command"),
    h("small", null, "This page carries on by itself. Your pictures are safe."),
  ];
}

export class Viewfinder {
  color = h("canvas", { width: 640, height: 480, role: "img", "aria-label": "Live colour" });
  depth = h("canvas", {
    width: 640,
    height: 480,
    role: "img",
    "aria-label": "Live depth: near is bright, far is dark",
  });
  countdown = h("div", { class: "countdown", "aria-live": "assertive" });
  outlines = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const trouble = h("div", { class: "trouble", role: "status" });
    const hints = h("div", { class: "hints", "aria-live": "polite" });
    this.element = h("div", { class: "stage viewfinder" }, this.color, hints, this.countdown, trouble);
    watch(
      signal,
      ({ camera }) => camera.frame === undefined && [camera.trouble],
      (missing) => {
        fill(trouble, missing && explanation(state.camera.trouble)).hidden = !missing;
      },
    );
    watch(
      signal,
      ({ camera }) => camera.hints ?? [],
      (names) =>
        fill(
          hints,
          names.map((name) => h("p", { class: "notice warn" }, state.advice[name])),
        ),
    );
    this.#run(signal);
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    let drawn = "";
    while (!signal.aborted) {
      const { camera } = state;
      const wanted = `${camera.frame} ${camera.calibration} ${this.outlines}`;
      const isNew = camera.state === "live" || wanted !== drawn;
      const next = pause(FRAME_MS);
      // A picture is missed while the camera is going away; the state then says why.
      if (api.online && !document.hidden && camera.frame !== undefined && isNew)
        drawn = await this.#draw().then(
          () => wanted,
          () => "",
        );
      await next;
    }
  }

  async #draw() {
    const both = await api.picture("preview", { ...ONCE, query: { outlines: this.outlines ? "1" : null } });
    this.color.getContext("2d")?.drawImage(both, 0, 0);
    this.depth.getContext("2d")?.drawImage(both, 0, -this.depth.height);
    both.close();
    this.element.dataset.drawn = this.outlines ? "outlines" : "plain";
  }

  flash() {
    this.color.animate({ opacity: [0.2, 1] }, 250);
  }
}
