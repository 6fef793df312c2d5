// Builds DOM without parsing markup, so that users' text always stays text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child */
/**
 * Attributes by their HTML names. `onclick` and the like take functions; `style` takes an object, which the
 * content security policy allows; `value`, `checked` and `selected` set the live state. False and null are left out.
 * @typedef {Record<string, unknown>} Attributes
 */

const LIVE_PROPERTIES = new Set(["value", "checked", "selected", "indeterminate"]);
const LINK_ATTRIBUTES = new Set(["href", "action"]);
const LINK_PROTOCOLS = new Set(["http:", "https:", "blob:", "mailto:"]);

/**
 * Whether following `url` can only navigate, never run a script.
 * @param {string} url
 */
function isSafeLink(url) {
  try {
    return LINK_PROTOCOLS.has(new URL(url, location.href).protocol);
  } catch {
    return false;
  }
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style")
      for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
    else if (LIVE_PROPERTIES.has(name)) Reflect.set(element, name, value);
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (LINK_ATTRIBUTES.has(name) && !isSafeLink(String(value))) continue;
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Replaces an element's children. Arrays are flattened; false and null are left out.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const leaves = /** @type {Leaf[]} */ (children.flat(3));
  const shown = leaves.filter((leaf) => leaf !== false && leaf !== null && leaf !== undefined);
  element.replaceChildren(...shown.map((leaf) => (leaf instanceof Node ? leaf : String(leaf))));
  return element;
}

/**
 * Makes an element: `h("a", { class: "button", href }, "Open ", name)`.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes | null} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  // Children come first: a select can only take a value that one of its options has.
  const element = fill(document.createElement(tag), ...children);
  setAttributes(element, attributes ?? {});
  return element;
}

/**
 * As `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes | null} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...children);
  setAttributes(element, attributes ?? {});
  return element;
}

/**
 * Plain text as paragraphs: blank lines part them, and a block whose lines all start with "- " is a list.
 * @param {string} text
 */
export function prose(text) {
  const blocks = text.split(/\r?\n\s*\n/).filter((block) => block.trim());
  return h(
    "div",
    { class: "prose" },
    blocks.map((block) => {
      const lines = block.trim().split(/\r?\n/);
      if (!lines.every((line) => line.startsWith("- "))) return h("p", null, block.trim());
      return h(
        "ul",
        null,
        lines.map((line) => h("li", null, line.slice(2))),
      );
    }),
  );
}

/**
 * Whether a key press belongs to a text field or to a dialog, and so is no shortcut of the page behind.
 * @param {KeyboardEvent} event
 * @param {Element} [scope] the dialog whose own shortcuts these are, if any
 */
export function isTyping(event, scope) {
  const owners = "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, dialog";
  const owner = event.target instanceof Element ? event.target.closest(owners) : null;
  // Focus falls to the body when a dialog's focused button is disabled.
  const covered = event.target === document.body && document.querySelector("dialog[open]") !== null;
  return covered || (owner !== null && owner !== scope);
}

/**
 * Offers `blob` as a download.
 * @param {Blob} blob
 * @param {string} name
 */
export function saveFile(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
