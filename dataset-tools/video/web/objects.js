// The list of objects, and the form that names the current one.

import { fill, h } from "../../../lib/web/dom.js";
import { badge, button, card, field, iconButton } from "../../../lib/web/widgets.js";
import { colorOf, nameOf } from "./labels.js";

/** @typedef {import("./labels.js").Labels} Labels */

const USUAL_CLASSES = ["bottle", "bowl", "chair", "cup", "keyboard", "monitor", "mouse", "phone"];

/** @param {Labels} labels */
function namingForm(labels) {
  const known = h("datalist", { id: "classes" });
  const className = h("input", { list: "classes", maxlength: 90, autocomplete: "off" });
  const instance = h("input", { maxlength: 100, autocomplete: "off", placeholder: "automatic" });
  const remove = iconButton("trash", "Delete this object", () =>
    labels.edit({ action: "delete", object: shown }),
  );
  const form = h(
    "div",
    { class: "naming" },
    field("Class", className),
    field("Instance", instance),
    remove,
    known,
  );
  let shown = 0;
  let shownNames = ["", ""];

  const save = () => {
    const [oldClass, oldInstance] = shownNames;
    if (className.value === oldClass && instance.value === oldInstance) return;
    // A name that was made from the old class follows the new one.
    const wasMade = instance.value === oldInstance && oldInstance.replace(/_\d+$/, "") === oldClass;
    shownNames = [className.value, instance.value];
    labels.edit({
      action: "name",
      object: shown,
      class: className.value,
      instance: wasMade ? "" : instance.value,
    });
  };
  form.addEventListener("change", save);
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target !== remove && save());

  labels.addEventListener("change", () => {
    const object = labels.find(labels.current);
    const names = [object?.class ?? "", object?.instance ?? ""];
    // A reply that arrives while the user types must not wipe the field.
    for (const [i, input] of [className, instance].entries())
      if (shown !== labels.current || input.value === shownNames[i]) input.value = names[i];
    shown = labels.current;
    shownNames = names;
    form.hidden = !object;
    const classes = new Set([
      ...labels.state.objects.map((o) => o.class),
      ...labels.state.searched,
      ...USUAL_CLASSES,
    ]);
    fill(
      known,
      [...classes].filter(Boolean).map((value) => h("option", { value })),
    );
  });
  return form;
}

/**
 * @param {Labels} labels
 * @param {(number: number) => void} reveal turns the 3D view to an object
 */
export function objectsPanel(labels, reveal) {
  const list = h("ul", { class: "objects", "aria-label": "Objects" });
  const hint = h("p", { class: "muted" }, "Click an object in the scene to select it, then give it a class.");
  const row = (/** @type {import("./labels.js").LabelledObject} */ object) => {
    const label = [
      h("i", { style: { background: colorOf(object.number) } }),
      h("span", { class: "grow" }, nameOf(object)),
      object.lifted && badge("crowd"),
      object.class ? h("small", null, object.class) : badge("needs a class", "warn"),
    ];
    const choose = () => {
      labels.choose(object.number);
      reveal(object.number);
      /** @type {HTMLElement | null} */ (list.querySelector("[aria-pressed=true]"))?.focus();
    };
    return h(
      "li",
      null,
      button(label, choose, { class: "quiet", "aria-pressed": object.number === labels.current }),
    );
  };
  labels.addEventListener("change", () => {
    fill(list, labels.state.objects.map(row));
    hint.hidden = labels.state.objects.length > 0;
  });
  return card("Objects", hint, namingForm(labels), list);
}
