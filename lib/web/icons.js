// Line icons on a 24-unit grid, in the colour of the text around them.

import { svg } from "./dom.js";

const circle = (x = 12, y = 12, r = 9) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const LENS = `${circle(11, 11, 7)}M16 16l5 5`;

const PATHS = {
  alert: "M12 4l9.5 16h-19zM12 10v4M12 17v.1",
  back: "M15 5l-7 7 7 7",
  blackout: "M4 5h16v14H4zM4 13l8-8M5 19L19 5M12 19l8-8",
  box: "M6 6h12v12H6zM4 4h4v4H4zM16 16h4v4h-4z",
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3.5)}`,
  chart: "M4 4v16h16M9 16v-4M13 16V8M17 16v-6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${circle()}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  coin: `${circle()}M14.5 9.5c-1-2-5-1.5-5 .5 0 2.5 5 1.5 5 4 0 2-4 2.5-5 .5M12 6.5V8M12 16v1.5`,
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  depth: "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  download: "M12 4v11M7 10l5 5 5-5M4 20h16",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  exit: "M10 4H4v16h6M9 12h12M17 8l4 4-4 4",
  eye: `M2 12c5-9 15-9 20 0-5 9-15 9-20 0z${circle(12, 12, 3)}`,
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  forward: "M9 5l7 7-7 7",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  help: `${circle()}M9.5 9.5c0-3 5-3 5 0 0 2-2.5 2-2.5 4M12 16.8v.1`,
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  image: `M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5${circle(16, 9, 1)}`,
  key: `${circle(8, 15, 4)}M11 12l9-9M16 7l3 3`,
  keyboard: "M3 6h18v12H3zM7 10h.1M11 10h.1M15 10h2M8 14h8",
  link: "M10 14l4-4M11 7l1-1a4.2 4.2 0 0 1 6 6l-1 1M13 17l-1 1a4.2 4.2 0 0 1-6-6l1-1",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  menu: "M4 7h16M4 12h16M4 17h16",
  pause: "M8 5v14M16 5v14",
  people: `${circle(9, 8, 3.5)}M2.5 20c0-7 13-7 13 0M16 5c3 1 3 5 0 6M18.5 15c2 1 3 2.5 3 5`,
  play: "M7 4l13 8-13 8z",
  plus: "M12 5v14M5 12h14",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  settings: `M4 7h8M18 7h2M4 17h2M12 17h8${circle(15, 7, 2.5)}${circle(9, 17, 2.5)}`,
  star: "M12 3.5l2.7 5.6 6 .8-4.4 4.3 1.1 6-5.4-2.9-5.4 2.9 1.1-6L3.3 9.9l6-.8z",
  sun: `${circle(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5`,
  tag: "M4 4h8l9 9-8 8-9-9zM8.5 8.5v.1",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  upload: "M12 15V4M7 9l5-5 5 5M4 20h16",
  zoomIn: `${LENS}M8 11h6M11 8v6`,
  zoomOut: `${LENS}M8 11h6`,
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}
