import { button, iconButton } from "./buttons.js";
import { fill, h } from "./dom.js";

let timer;
let undoShown = null;

/**
 * One line at the foot of the window, in place of the last. `undo` adds a button, and the z key.
 * A minor one is dropped rather than take away a chance to undo.
 */
export function toast(
  text,
  { undo = null, seconds = undo ? 8 : 5, isError = false, isMinor = false } = {},
) {
  if (isMinor && undoShown) return;
  clearTimeout(timer);
  undoShown = undo;
  timer = setTimeout(expire, seconds * 1000);
  const line = h(
    isError ? ".toast.bad" : ".toast",
    h("span", text),
    undo && button("Undo", { kind: "quiet", onclick: undoLast }),
    iconButton("close", "Dismiss", { onclick: dismiss }),
  );
  fill(document.getElementById("toasts"), line);
}

export function toastError(error) {
  const text =
    error?.name === "ApiError" ? error.message : "Something went wrong. Reload the page.";
  toast(text, { seconds: 10, isError: true });
}

export function undoLast() {
  const undo = undoShown;
  dismiss();
  return undo?.();
}

/** Undo stays while someone is reaching for it. */
function expire() {
  const isHeld = undoShown && document.querySelector(".toast:is(:hover, :focus-within)");
  if (isHeld) timer = setTimeout(expire, 1000);
  else dismiss();
}

function dismiss() {
  undoShown = null;
  fill(document.getElementById("toasts"));
}
