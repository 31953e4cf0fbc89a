// Who is signed in. Signing in or out reloads the page, so nothing of one person outlives them.

import { api, token, TOKEN_KEY } from "./api.js";

/** The answer of GET /me, or null. */
export let me = null;
/** Where the change feed stood before anything was fetched. */
export let firstCursor;

export async function resumeSession() {
  addEventListener("storage", (event) => event.key === TOKEN_KEY && location.reload());
  if (!token) return;
  addEventListener("session-ended", forgetSession);
  [me, { cursor: firstCursor }] = await Promise.all([api.get("/me"), api.get("/changes")]);
}

export async function refreshMe() {
  me = await api.get("/me");
  dispatchEvent(new Event("me-changed"));
}

/** Keeps a new session's token, and opens `route`; by default, the one that was asked for. */
export function enter(newToken, route) {
  localStorage.setItem(TOKEN_KEY, newToken);
  if (route) history.replaceState(null, "", `#${route}`);
  location.reload();
}

export async function signOut() {
  await api.delete("/sessions/current");
  sessionStorage.clear();
  history.replaceState(null, "", "/");
  forgetSession();
}

function forgetSession() {
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  location.reload();
}

export const isMine = (address) => address === me.address || Boolean(me.aliases?.includes(address));
