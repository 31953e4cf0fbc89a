// A feature is a folder with a feature.js. The server lists them in the page; docs/client.md says
// what one may export.

export const features = [];

export async function loadFeatures() {
  const links = document.querySelectorAll("link[data-feature]");
  const modules = await Promise.all([...links].map((link) => import(link.href)));
  features.push(...modules.map((module) => module.default));
  features.sort((one, other) => (one.order ?? 50) - (other.order ?? 50));
}

/** What all features give under one key, such as "screens". */
export const contributions = (key) => features.flatMap((feature) => feature[key] ?? []);

const styles = new Map();

/** Adds a stylesheet, named from the client's root, once. */
export function loadStyle(name) {
  if (!styles.has(name)) {
    const href = new URL(`../${name}`, import.meta.url);
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    styles.set(name, new Promise((resolve) => (link.onload = link.onerror = resolve)));
    document.head.append(link);
  }
  return styles.get(name);
}

/** The default export of `{load, styles}`, once its stylesheets apply. */
export async function loadPart({ load, styles = [] }) {
  const [module] = await Promise.all([load(), ...styles.map(loadStyle)]);
  return module.default;
}

/** Loads a part that is likely to be wanted, late enough not to slow what is wanted now. */
export function loadAhead(part, milliseconds) {
  setTimeout(() => loadPart(part).catch(() => {}), milliseconds);
}
