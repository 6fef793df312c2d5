// Naming the room and taking pictures.

import { showError } from "../../lib/web/dialog.js";
import { fill, h, isTyping } from "../../lib/web/dom.js";
import { plural } from "../../lib/web/format.js";
import { icon } from "../../lib/web/icons.js";
import { badge, card, checkbox, field, notice, select } from "../../lib/web/widgets.js";
import { calibrationPanel, tiltControl, videoPanel } from "./extras.js";
import { api, ONCE, pause, refresh, state, watch } from "./state.js";
import { Viewfinder } from "./viewfinder.js";

const SERIES_SECONDS = 5;
/** @type {[string, string][]} */
const TIMERS = [
  ["0", "No timer"],
  ["3", "In 3 seconds"],
  ["10", "In 10 seconds"],
  ["series", `Every ${SERIES_SECONDS} seconds`],
];

// Kept while the volunteer visits the other steps.
const room = h("input", {
  maxlength: 80,
  placeholder: "Kitchen",
  value: state.scene ?? "",
  autocomplete: "off",
});
const timer = select(TIMERS, { "aria-label": "Timer" });
room.addEventListener("keydown", (event) => event.key === "Enter" && room.blur());
// Otherwise the space bar would open the list again.
timer.addEventListener("change", () => timer.blur());

function roomName() {
  if (room.value.trim()) return room.value;
  room.focus();
  throw new Error("Name the room first.");
}

/**
 * The button that takes a picture, counts down to one, or stops the count.
 * @param {Viewfinder} viewfinder
 * @param {AbortSignal} signal
 */
function shutter(viewfinder, signal) {
  /** @type {AbortController | null} */
  let counting = null;
  const element = h("button", {
    type: "button",
    class: "primary large",
    onclick: () => press().catch(showError),
  });
  const label = () =>
    fill(
      element,
      icon(counting ? "pause" : "camera"),
      counting ? "Stop" : "Take picture",
      h("kbd", null, "Space"),
    );

  async function take() {
    const scene = roomName();
    viewfinder.flash();
    await api.post("shots", { scene }, ONCE);
    await refresh();
  }

  /** @type {(seconds: number, repeats: boolean, stop: AbortSignal) => Promise<void>} */
  async function count(seconds, repeats, stop) {
    do {
      for (let left = seconds; left > 0 && !stop.aborted; left--) {
        fill(viewfinder.countdown, left);
        await pause(1000);
      }
      // A series carries on when an unplugged camera is back.
      if (!stop.aborted && !(repeats && state.camera.frame === undefined)) await take();
    } while (repeats && !stop.aborted);
  }

  function stopCounting() {
    counting?.abort();
    counting = null;
    fill(viewfinder.countdown);
    label();
  }

  async function press() {
    if (counting) return stopCounting();
    if (timer.value === "0") return take();
    roomName();
    const own = new AbortController();
    counting = own;
    label();
    await count(Number(timer.value) || SERIES_SECONDS, timer.value === "series", own.signal).finally(
      () => counting === own && stopCounting(),
    );
  }

  signal.addEventListener("abort", stopCounting);
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    const onSpace = (/** @type {KeyboardEvent} */ event) => {
      // Someone who moves by keyboard still works the other controls with the space bar.
      const control = event.target !== element && document.querySelector("[data-tabbing] :focus");
      // No name has two spaces in a row, so the second is meant for the shutter.
      const endsName = event.target === room && type === "keydown" && room.value.endsWith(" ");
      if (event.key !== " " || ((isTyping(event) || control) && !endsName)) return;
      if (endsName) room.blur();
      event.preventDefault();
      if (type === "keydown" && !event.repeat) element.click();
    };
    addEventListener(type, onSpace, { signal });
  }
  return label();
}

addEventListener(
  "keydown",
  (event) => event.key === "Tab" && document.body.toggleAttribute("data-tabbing", true),
);
addEventListener("pointerdown", () => document.body.removeAttribute("data-tabbing"));

/** @param {AbortSignal} signal */
function wantedCard(signal) {
  const list = h("div", { class: "row" });
  const advice = h("small", null, "Show rooms as they are, from different places. Keep people out of view.");
  const element = card("Still wanted", list, advice);
  watch(
    signal,
    ({ account }) => account?.lacking.slice(0, 12).map((entry) => entry.class) ?? [],
    (names) => {
      fill(
        list,
        names.map((name) => badge(name.replaceAll("_", " "), "info")),
      );
      element.hidden = names.length === 0;
    },
  );
  return element;
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function shootStep(root, signal) {
  const viewfinder = new Viewfinder(signal);
  const next = h("a", { class: "button", href: "#review" });
  const replay = notice("info");
  const outlines = checkbox(
    ["Show alignment", h("small", null, "Green lines should follow the edges of things.")],
    {
      onchange: () => {
        viewfinder.outlines = !viewfinder.outlines;
      },
    },
  );
  const controls = h(
    "div",
    { class: "row" },
    shutter(viewfinder, signal),
    timer,
    h("span", { class: "grow" }),
    next,
  );
  const side = [
    card(null, field("Room", room, "Type it and press Enter. It is never published.")),
    wantedCard(signal),
    card(null, h("div", { class: "stage depth" }, viewfinder.depth), outlines, tiltControl(signal)),
    videoPanel(roomName, signal),
    calibrationPanel(signal),
  ];
  root.append(
    h("h1", { class: "visually-hidden" }, "Take pictures"),
    h(
      "div",
      { class: "with-aside" },
      h("div", { class: "stack" }, viewfinder.element, controls, replay),
      h("aside", { class: "stack" }, side),
    ),
  );
  watch(
    signal,
    ({ waiting }) => waiting.review,
    (count) => {
      fill(next, `Review ${plural(count, "picture")}`, icon("forward")).hidden = count === 0;
    },
  );
  watch(
    signal,
    ({ camera }) => camera.replay && camera.state,
    (stage) => {
      fill(
        replay,
        stage === "ended"
          ? "The recording has ended; this is its last frame."
          : "This is a replayed recording.",
      ).hidden = !stage;
    },
  );
  if (!room.value) room.focus();
}
