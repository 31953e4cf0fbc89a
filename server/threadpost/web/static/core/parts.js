// A part is a module with its stylesheets, `{load, styles}`, that loads when it is first wanted.

const styles = new Map();

/** Adds a stylesheet, named from the client's root, once. */
function loadStyle(name) {
  if (!styles.has(name)) {
    const href = new URL(`../${name}`, import.meta.url);
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    styles.set(name, new Promise((resolve) => (link.onload = link.onerror = resolve)));
    document.head.append(link);
  }
  return styles.get(name);
}

/** Its default export, once its stylesheets apply. */
export async function loadPart({ load, styles = [] }) {
  const [module] = await Promise.all([load(), ...styles.map(loadStyle)]);
  return module.default;
}

/** Loads a part that is likely to be wanted, late enough not to slow what is wanted now. */
export function loadAhead(part, milliseconds) {
  setTimeout(() => loadPart(part).catch(() => {}), milliseconds);
}
