// Keyboard shortcuts. A key is its `event.key`; "g i" is one key after another.

import { preferences } from "./preferences.js";

const SEQUENCE_MS = 1500;
const TYPING =
  "input:not([type=checkbox]), textarea, select, [contenteditable], :popover-open, dialog[open]";

const layers = new Set();
let prefix = { key: "", at: 0 };

/** Binds keys until `signal` aborts. The latest binding of a key wins. */
export function bindKeys(signal, bindings) {
  if (signal?.aborted) return;
  layers.add(bindings);
  signal?.addEventListener("abort", () => layers.delete(bindings));
}

export function handleKey(event) {
  const { key, target } = event;
  const isChord = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr
  if (event.defaultPrevented || isChord || key === "Shift" || target.closest?.(TYPING)) return;
  if (key === "Enter" && target.closest?.("a, button, summary")) return;
  if (!preferences().shortcuts) return;
  const name = Date.now() - prefix.at < SEQUENCE_MS ? `${prefix.key} ${key}` : key;
  prefix = { key, at: name === "g" || name === "*" ? Date.now() : 0 };
  const action = [...layers].findLast((layer) => Object.hasOwn(layer, name))?.[name];
  if (!action) return;
  event.preventDefault();
  action();
}

addEventListener("keydown", handleKey);
