// The change feed. A browser opens only six connections to a host, so one tab holds the stream
// and passes on what it hears; when that tab closes, another takes over from the same cursor.

import { api, request } from "./api.js";

const LONGEST_SILENCE_MS = 40_000; // the server pings every 15 seconds
const LONGEST_PAUSE_MS = 15_000;

const feed = new EventTarget();
const otherTabs = new BroadcastChannel("threadpost.changes");
let cursor;
let interrupt = () => {};

function listen(type, signal, listener) {
  feed.addEventListener(type, (event) => listener(event.data), { signal: signal ?? undefined });
}

/** Calls `listener(items)` until `signal`, which may be null, aborts.
 *  An item of type "reset" means that anything may have changed. */
export const onChanges = (signal, listener) => listen("changes", signal, listener);

/** The same, in one tab only: for desktop notifications. */
export const onChangesOnce = (signal, listener) => listen("first-hand", signal, listener);

export const onConnection = (signal, listener) => listen("connected", signal, listener);

/** Runs `refresh` after a change for which `matters` is true, one run at a time. */
export function refreshOn(signal, matters, refresh) {
  let [isRunning, isStale] = [false, false];
  async function run() {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale && !signal?.aborted) {
      isStale = false;
      await refresh().catch(tryAgainIfPassing);
      if (isStale) await pause(150);
    }
    isRunning = false;
  }
  async function tryAgainIfPassing(error) {
    if (error.name !== "ApiError") return error.name === "AbortError" || reportError(error);
    if (error.status > 0 && error.status < 500) return;
    isStale = true;
    await pause(3000);
  }
  onChanges(signal, (items) => items.some((it) => it.type === "reset" || matters(it)) && run());
  return run;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function startLiveUpdates() {
  otherTabs.onmessage = ({ data }) => announce(...data);
  ({ cursor } = await api.get("/changes"));
  addEventListener("online", () => interrupt());
  // Locks need a secure origin. Without them, each tab follows the feed by itself.
  if (navigator.locks) navigator.locks.request("threadpost.changes", follow);
  else follow();
}

function announce(type, data) {
  if (type === "changes") cursor = data.at(-1).cursor;
  feed.dispatchEvent(new MessageEvent(type, { data }));
}

function announceEverywhere(type, data) {
  announce(type, data);
  otherTabs.postMessage([type, data]);
}

async function follow() {
  let failures = 0;
  for (;;) {
    try {
      await stream(() => (failures = 0));
    } catch (error) {
      if (error.code === "cursor_expired") await startAfresh().catch(() => {});
    }
    if (failures > 0) announceEverywhere("connected", false);
    await new Promise((resolve) => {
      interrupt = resolve;
      setTimeout(resolve, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MS));
    });
  }
}

async function startAfresh() {
  announceEverywhere("changes", [{ type: "reset", cursor: (await api.get("/changes")).cursor }]);
}

async function stream(onOpen) {
  const connection = new AbortController();
  interrupt = () => connection.abort();
  // After sleep a connection can be dead without saying so. Timers stop in sleep; the date does not.
  let heardAt = Date.now();
  const watch = setInterval(() => Date.now() - heardAt > LONGEST_SILENCE_MS && interrupt(), 2000);
  try {
    const options = { query: { since: cursor }, signal: connection.signal, cache: "no-store" };
    const response = await request("GET", "/events", options);
    onOpen();
    announceEverywhere("connected", true);
    for await (const lines of linesOf(response)) {
      heardAt = Date.now();
      const items = lines
        .filter((it) => it.startsWith("data:"))
        .map((it) => JSON.parse(it.slice(5)));
      if (items.length === 0) continue;
      announceEverywhere("changes", items);
      announce("first-hand", items);
    }
  } finally {
    clearInterval(watch);
  }
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield lines;
  }
}
