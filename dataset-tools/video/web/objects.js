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

  const savedNames = () => {
    const object = labels.find(shown);
    return [object?.class ?? "", object?.instance ?? ""];
  };

  const save = async () => {
    const [oldClass, oldInstance] = shownNames;
    if (className.value === oldClass && instance.value === oldInstance) return;
    // A name that was made from the old class follows the new one.
    const wasMade = instance.value === oldInstance && oldInstance.replace(/_\d+$/, "") === oldClass;
    shownNames = [className.value, instance.value];
    await labels.edit({
      action: "name",
      object: shown,
      class: className.value,
      instance: wasMade ? "" : instance.value,
    });
    // If that failed, Enter must try again.
    if (!labels.pending) shownNames = savedNames();
  };
  form.addEventListener("change", save);
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target !== remove && save());

  labels.addEventListener("change", () => {
    const isOther = shown !== labels.current;
    shown = labels.current;
    const names = savedNames();
    for (const [i, input] of [className, instance].entries()) {
      // A reply that arrives while the user types must not wipe the field.
      if (input.value === names[i] || (!isOther && input.value !== shownNames[i])) continue;
      input.value = names[i];
      // Someone who has tabbed here means to replace the name, not to add to it.
      if (input === document.activeElement) input.select();
    }
    shownNames = names;
    form.hidden = !shown;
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
    const choose = () =>
      labels.inTurn(() => {
        labels.choose(object.number);
        if (labels.current) reveal(labels.current);
      });
    return h("li", null, button(label, choose, { class: "quiet" }));
  };
  /** What each row shows. One that stays the same is kept, or a reply would undo a press on it and its focus. */
  let keys = /** @type {string[]} */ ([]);
  labels.addEventListener("change", () => {
    const { objects } = labels.state;
    const before = keys;
    keys = objects.map((o) => JSON.stringify([o.number, o.class, o.instance, o.lifted]));
    for (const [i, object] of objects.entries()) {
      if (!list.children[i]) list.append(row(object));
      else if (keys[i] !== before[i]) list.children[i].replaceWith(row(object));
      const isCurrent = object.number === labels.current;
      list.children[i].firstElementChild?.setAttribute("aria-pressed", String(isCurrent));
    }
    while (list.children.length > objects.length) list.lastElementChild?.remove();
    hint.hidden = labels.state.objects.length > 0;
  });
  return card("Objects", hint, namingForm(labels), list);
}
