// From the URL's fragment to a screen. The fragment never reaches a server, nor do its tokens.

import { NOWHERE, SCREENS, SIGN_IN } from "../screens.js";
import { shell } from "../shell/frame.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { empty, failure, loading } from "../ui/states.js";
import { loadPart } from "./parts.js";
import { me } from "./session.js";
import { setTitle } from "./title.js";

let shown = null;

export const currentRoute = () => location.hash.slice(1);

export function go(route, { replace = false } = {}) {
  if (route === currentRoute()) return;
  history[replace ? "replaceState" : "pushState"](null, "", `#${route}`);
  show();
}

export function startRouter() {
  addEventListener("hashchange", show);
  show();
}

/** The values of a pattern's `:name` and `:name?` parts, or null. */
function match(pattern, route) {
  const source = pattern.replace(/\/:(\w+)(\??)/g, "(?:/(?<$1>[^/]+))$2");
  const found = route.match(`^${source}/?$`);
  if (!found) return null;
  const parts = Object.entries(found.groups ?? {});
  try {
    return Object.fromEntries(
      parts.map(([name, part]) => [name, part && decodeURIComponent(part)]),
    );
  } catch {
    return null;
  }
}

function find(route) {
  for (const screen of SCREENS) {
    const params = match(screen.path, route);
    if (!params) continue;
    if (!me && !screen.public) return { screen: SIGN_IN, params: {} };
    return { screen, params: { ...screen.params, ...params } };
  }
  return { screen: route.length > 1 ? NOWHERE : SIGN_IN, params: {} };
}

function show() {
  if (me && currentRoute().length <= 1) return go("/inbox", { replace: true });
  const { screen, params } = find(currentRoute());
  const identity = JSON.stringify({ ...params, [screen.detail]: null });
  if (screen.detail && shown?.screen === screen && shown.identity === identity) {
    shown.params[screen.detail] = params[screen.detail];
    shown.onDetail?.(params[screen.detail]);
  } else {
    mount({ screen, params, identity });
  }
  dispatchEvent(new Event("navigated"));
}

async function mount({ screen, params, identity }) {
  shown?.life.abort();
  const own = (shown = { screen, params, identity, life: new AbortController() });
  const { signal } = own.life;
  const outlet = outletFor(screen);
  outlet.replaceChildren(loading());
  setTitle("");
  try {
    const render = await loadPart(screen);
    signal.throwIfAborted();
    const content = await render({ params, signal, onDetail: (it) => (own.onDetail = it) });
    signal.throwIfAborted();
    outlet.replaceChildren(content);
    outlet.querySelector("[autofocus]")?.focus();
  } catch (error) {
    if (!signal.aborted) outlet.replaceChildren(explain(error, () => mount(own)));
  }
  if (!screen.public) dispatchEvent(new Event("mounted"));
}

function explain(error, retry) {
  if (error.name === "ApiError") return failure(error, retry);
  console.error(error);
  const text = "Your connection may be down, or Threadpost may have been updated.";
  const reload = button("Reload", { onclick: () => location.reload() });
  return empty("alert", "This page did not load", text, reload);
}

function outletFor(screen) {
  const { frame, outlet } = screen.public ? bareFrame() : shell();
  if (!frame.isConnected) document.getElementById("app").replaceChildren(frame);
  return outlet;
}

function bareFrame() {
  const outlet = h("main.bare");
  return { frame: outlet, outlet };
}
