// The settings form, built from the API's own description of each setting.

import { showError, toast } from "../../../lib/web/dialog.js";
import { fill, h } from "../../../lib/web/dom.js";
import { capitalized, plural } from "../../../lib/web/format.js";
import { card, checkbox, field, pageHeader, select } from "../../../lib/web/widgets.js";

/** @typedef {import("../types.js").Context} Context */
/** @typedef {{element: HTMLElement, read: () => unknown}} Control */

const GROUPS = ["Project", "Tasks", "Consensus", "Quality", "Pay", "Platforms", "Terms"];
const LONG_TEXT = 2000;

/**
 * Money is typed in major units and stored in cents.
 * @param {string} name
 * @param {any} schema
 * @param {number | null} value
 * @param {string} currency
 * @returns {Control}
 */
function numberControl(name, schema, value, currency) {
  const types = [schema.type].flat();
  const unit = name.includes("cents") ? 100 : 1;
  const shown = (/** @type {number | null | undefined} */ number) =>
    typeof number === "number" ? number / unit : null;
  const step = types.includes("integer") ? 1 / unit : "any";
  const text = unit > 1 ? shown(value)?.toFixed(2) : value;
  const input = h("input", {
    type: "number",
    step,
    min: shown(schema.minimum),
    max: shown(schema.maximum),
    required: !types.includes("null"),
    value: text,
  });
  const read = () =>
    input.value === "" ? null : unit > 1 ? Math.round(input.valueAsNumber * unit) : input.valueAsNumber;
  return {
    element: field(unit > 1 ? `${schema.title} (${currency})` : schema.title, input, schema.description),
    read,
  };
}

/**
 * @param {string} name
 * @param {any} schema
 * @param {any} value
 * @param {string} currency
 * @returns {Control}
 */
function control(name, schema, value, currency) {
  const { title, description } = schema;
  if (schema.enum) {
    const options = schema.enum.map((/** @type {string} */ option) => [
      option,
      schema["x-labels"]?.[option] ?? capitalized(option),
    ]);
    const input = select(options, { value });
    return { element: field(title, input, description), read: () => input.value };
  }
  if (schema.type === "boolean") {
    const element = checkbox([h("b", null, title), description && h("small", null, description)], {
      checked: value,
    });
    return { element, read: () => element.querySelector("input")?.checked };
  }
  if (schema.type !== "string") return numberControl(name, schema, value, currency);
  const long = schema.maxLength > LONG_TEXT;
  const input = h(long ? "textarea" : "input", {
    rows: long && 4,
    maxlength: schema.maxLength,
    required: schema.minLength > 0,
    value,
  });
  const element = field(title, input, description);
  element.classList.toggle("whole-row", long);
  return { element, read: () => (input.value === value ? value : input.value.trim()) };
}

/** @type {(root: HTMLElement, context: Context) => Promise<void>} */
export async function render(root, context) {
  const { api } = context;
  const [description, { revision, settings }] = await Promise.all([
    api.get("openapi.json"),
    api.get("settings"),
  ]);
  const entries = Object.entries(description.components.schemas.Settings.properties).map(
    ([name, schema]) => ({
      name,
      group: schema["x-group"] ?? GROUPS[0],
      ...control(name, schema, settings[name], context.currency),
    }),
  );
  entries.sort((a, b) => Number(b.name === "name") - Number(a.name === "name"));
  const changes = () =>
    entries
      .map(({ name, read }) => [name, read()])
      .filter(([name, value]) => value !== settings[String(name)]);
  context.guard(() => changes().length > 0);

  const cards = [...new Set([...GROUPS, ...entries.map((entry) => entry.group)])].map((group) => {
    const members = entries.filter((entry) => entry.group === group).map((entry) => entry.element);
    return members.length > 0 && card(group, h("div", { class: "settings" }, members));
  });
  const save = h("button", { class: "primary" }, "Save");
  const summary = h("span", { class: "grow muted" });
  const update = () => {
    const { length } = changes();
    save.disabled = length === 0;
    fill(summary, length ? `${plural(length, "change")} not saved` : "No changes");
  };
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    try {
      const saved = await api.patch("settings", { revision, settings: Object.fromEntries(changes()) });
      // The menu shows the project's name.
      context.guard(() => false);
      if (saved.settings.name !== settings.name) return location.reload();
      toast("Saved.", "good");
      await context.refresh();
    } catch (error) {
      showError(error);
    }
  };
  update();
  const bar = h("div", { class: "card row action-bar" }, summary, save);
  fill(
    root,
    pageHeader("Settings"),
    h("form", { class: "stack", oninput: update, onsubmit: submit }, bar, cards),
  );
}
