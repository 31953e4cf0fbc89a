// Hearing of changes. stream.js brings them.

const feed = new EventTarget();

export const altersThreads = ({ type }) => /^(thread|label)\.|^message\.created/.test(type);
export const altersChats = ({ type }) => /^chat(\.(?!read)|_message\.created)/.test(type);
export const altersMeetings = ({ type }) => type.startsWith("meeting.");

export const announce = (type, data) => feed.dispatchEvent(new MessageEvent(type, { data }));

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
