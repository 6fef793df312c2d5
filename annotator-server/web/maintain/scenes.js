// Scenes and households. Splits keep each together, so two names for one room would leak between train and test.

import { dialog, toast } from "../../../lib/web/dialog.js";
import { fill, h } from "../../../lib/web/dom.js";
import { count } from "../../../lib/web/format.js";
import { button, checkbox, emptyState, pageHeader, table } from "../../../lib/web/widgets.js";
import { pagedList } from "./parts.js";

/** @typedef {{id: number, name: string, pseudonym: string, household: string | null, volunteer_name: string | null, images: number}} Scene */

/** @type {(root: HTMLElement, context: import("../types.js").Context) => Promise<void>} */
export async function render(root, context) {
  /** @type {Set<number>} */
  const chosen = new Set();
  /** @type {(as: "scene" | "household", what: string) => HTMLButtonElement} */
  const merger = (as, what) => {
    const run = async () => {
      await context.api.post("scenes/merge", { scenes: [...chosen], as });
      toast(`They now count as ${what}.`, "good");
      await context.refresh();
    };
    const body = "Later exports give them one id. This cannot be undone.";
    const ask = () => dialog({ title: `Count these ${chosen.size} as ${what}?`, body, action: "Merge", run });
    return button(`Same ${as === "scene" ? "room" : "home"}`, ask, { disabled: true });
  };
  const mergers = [merger("scene", "one room"), merger("household", "one home")];
  /** @param {Scene} scene */
  const pick = ({ id, name }) => {
    const onchange = () => {
      if (!chosen.delete(id)) chosen.add(id);
      for (const control of mergers) control.disabled = chosen.size < 2;
    };
    return checkbox(h("b", null, name), { checked: chosen.has(id), onchange });
  };
  /** @type {import("../../../lib/web/widgets.js").Column<Scene>[]} */
  const columns = [
    { title: "Scene", cell: pick },
    { title: "Volunteer", cell: (scene) => scene.volunteer_name },
    {
      title: "Images",
      numeric: true,
      cell: ({ id, images }) => h("a", { href: `#/gallery?scene=${id}` }, count(images)),
    },
    { title: "Exported as", cell: (scene) => h("code", null, scene.pseudonym) },
    { title: "Household", cell: (scene) => scene.household && h("code", null, scene.household) },
  ];
  const bar = h(
    "div",
    { class: "card row action-bar" },
    h("span", { class: "grow muted" }, "Tick two or more"),
    mergers,
  );
  /** @param {Scene[]} scenes */
  const draw = (scenes) =>
    scenes.length ? [bar, table(columns, scenes)] : emptyState("home", "No scenes yet");
  fill(
    root,
    pageHeader(
      "Scenes",
      "If one room came in under two names, merge them, so that it cannot be in both training and test.",
    ),
    await pagedList(context, { path: "scenes", key: "scenes", query: { limit: 200 } }, draw),
  );
}
