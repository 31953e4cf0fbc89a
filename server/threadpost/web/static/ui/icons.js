// Strokes on a grid of 24.

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const BELL = "M5 17h14l-1.5-2.5V10a5.5 5.5 0 0 0-11 0v4.5zM10 20.5h4";
const ENVELOPE = "M5 5.5h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2z";
const PERSON = "M6 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M3 20c.5-3.5 3-5.5 6.5-5.5s6 2 6.5 5.5";
const SHEET = "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5";

const PATHS = {
  alert: `${RING}M12 7.5V13M12 16.5v.01`,
  archive: "M3 4.5h18V9H3zM5 9v9a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V9M10 13h4",
  attach:
    "M19.5 11.5l-7.5 7.5a4.8 4.8 0 0 1-7-7l7.7-7.6a3.2 3.2 0 0 1 4.7 4.6l-7.6 7.6a1.6 1.6 0 0 1-2.3-2.3l6.8-6.8",
  back: "M19 12H5M11 6l-6 6 6 6",
  bell: BELL,
  block: `${RING}M5.7 5.7l12.6 12.6`,
  bold: "M7 5h6a3.5 3.5 0 0 1 0 7H7zM7 12h7a3.5 3.5 0 0 1 0 7H7z",
  bullets: "M9 6h11M9 12h11M9 18h11M4.5 6v.01M4.5 12v.01M4.5 18v.01",
  calendar:
    "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4",
  chat: "M6 4.5h12a2.5 2.5 0 0 1 2.5 2.5v7a2.5 2.5 0 0 1-2.5 2.5h-6.5L7 20.5v-4H6A2.5 2.5 0 0 1 3.5 14V7A2.5 2.5 0 0 1 6 4.5z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7v5l3.5 2`,
  close: "M6 6l12 12M18 6L6 18",
  compose: "M4 20l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  expand: "M14 4h6v6M20 4l-6.5 6.5M10 20H4v-6M4 20l6.5-6.5",
  file: SHEET,
  forward: "M14 6l6 6-6 6M20 12H10a6 6 0 0 0-6 6",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.6 2.3c-.8.4-1.1.9-1.1 1.7M12 16.5v.01`,
  inbox:
    "M3 13l2.6-7a1.5 1.5 0 0 1 1.4-1h10a1.5 1.5 0 0 1 1.4 1l2.6 7v4a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM3 13h5l1.5 2.5h5L16 13h5",
  invite: `${PERSON}M19 8v6M16 11h6`,
  italic: "M10 5h8M6 19h8M14.5 5l-5 14",
  keyboard: `${ENVELOPE}M7 10v.01M10.3 10v.01M13.7 10v.01M17 10v.01M8 14.5h8`,
  label:
    "M4 5a1 1 0 0 1 1-1h6.5l8.5 8.5a1.5 1.5 0 0 1 0 2L14.5 20a1.5 1.5 0 0 1-2 0L4 11.5zM8.5 8.5v.01",
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
  left: "M14.5 6l-6 6 6 6",
  link: "M10 14l4-4M11 6.5l1.3-1.3a4.2 4.2 0 0 1 6.5 6.5L17.5 13M13 17.5l-1.3 1.3a4.2 4.2 0 0 1-6.5-6.5L6.5 11",
  lock: "M7 10.5h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 10.5V7.5a4 4 0 0 1 8 0v3",
  mail: `${ENVELOPE}M3.5 8l8.5 5.5L20.5 8`,
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M4.5 12a.7.7 0 1 0 1.4 0a.7.7 0 1 0-1.4 0M11.3 12a.7.7 0 1 0 1.4 0a.7.7 0 1 0-1.4 0M18.1 12a.7.7 0 1 0 1.4 0a.7.7 0 1 0-1.4 0",
  mute: `${BELL}M4 3.5l16 17`,
  numbers: "M10 6h10M10 12h10M10 18h10M4 5l1.5-1v5M4 15c.5-1.5 3-1.2 2.5.5L4 19h3",
  people: `${PERSON}M16 4.8a3.5 3.5 0 0 1 0 6.4M18.5 15c1.5 1 2.3 2.7 2.5 5`,
  plus: "M12 5v14M5 12h14",
  quote: "M5 5v14M10 7h10M10 12h10M10 17h6",
  read: "M3 10l9-6 9 6v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM3.5 10.5l8.5 5 8.5-5",
  reply: "M10 6l-6 6 6 6M4 12h10a6 6 0 0 1 6 6",
  right: "M9.5 6l6 6-6 6",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  send: "M20.5 3.5L14 20.5l-3.5-7-7-3.5zM10.5 13.5l10-10",
  settings:
    "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  spam: "M8.5 3.5h7l5 5v7l-5 5h-7l-5-5v-7zM12 8v4.5M12 16v.01",
  star: "M12 3.5l2.6 5.5 5.9.8-4.3 4.2 1.1 6-5.3-2.9L6.7 20l1.1-6-4.3-4.2L9.4 9z",
  trash: "M4 7h16M9 7V4h6v3M6 7l.8 11.2a2 2 0 0 0 2 1.8h6.4a2 2 0 0 0 2-1.8L18 7M10 11v5M14 11v5",
  underline: "M7 4v7a5 5 0 0 0 10 0V4M5 20h14",
};

const SVG = "http://www.w3.org/2000/svg";

/** A decoration, by its name above or by path data of your own. */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  path.setAttribute("d", PATHS[name] ?? name);
  svg.append(path);
  return svg;
}
