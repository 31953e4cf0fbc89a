// Following the change feed. A browser opens only six connections to a host, so one tab holds the
// stream and passes on what it hears. A tab that is suspended keeps its lock and says nothing, so
// the stream goes to whichever tab was last looked at, or has heard nothing for too long.

import { api, request } from "./api.js";
import { announce } from "./live.js";
import { forgetFetchedAhead } from "./pages.js";
import { firstCursor } from "./session.js";

const NAME = "threadpost.changes";
const LONGEST_SILENCE_MS = 40_000; // the server pings every 15 seconds
const LONGEST_PAUSE_MS = 15_000;

// Locks need a secure origin. Without them, each tab follows the feed by itself.
const otherTabs = navigator.locks && new BroadcastChannel(NAME);
let cursor = firstCursor;
let claim = new AbortController(); // this tab's hold on the stream, or its place in the queue
let heardAt;

export function followChanges() {
  if (otherTabs) otherTabs.onmessage = ({ data }) => hear(data);
  // After sleep a connection can be dead and silent. Timers stop in sleep; the date does not.
  setInterval(() => Date.now() - heardAt > LONGEST_SILENCE_MS && takeOver(), 2000);
  addEventListener("online", takeOver);
  document.addEventListener("visibilitychange", () => document.hidden || takeOver());
  document.addEventListener("freeze", () => claim.abort());
  document.addEventListener("resume", () => claimStream({ steal: false }));
  claimStream({ steal: !document.hidden });
}

const takeOver = () => claimStream({ steal: true });

function claimStream({ steal }) {
  claim.abort();
  const { signal } = (claim = new AbortController());
  heardAt = Date.now();
  if (!otherTabs) return follow(signal);
  const waitAgain = () => signal.aborted || claimStream({ steal: false });
  const options = steal ? { steal } : { signal };
  navigator.locks.request(NAME, options, () => follow(signal)).catch(waitAgain);
}

/** `since` is where the tab with the stream stood. Anywhere else, this one has missed something. */
function hear({ since, items = [], isConnected = true }) {
  heardAt = Date.now();
  const changes = since === cursor ? items : [{ type: "reset", cursor: since }, ...items];
  announce("connected", isConnected);
  if (changes.length === 0) return;
  cursor = changes.at(-1).cursor;
  forgetFetchedAhead();
  announce("changes", changes);
}

function tellEveryTab(news) {
  const message = { since: cursor, ...news };
  otherTabs?.postMessage(message);
  hear(message);
}

async function follow(signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const options = { query: { since: cursor }, signal, cache: "no-store" };
      const response = await request("GET", "/events", options);
      failures = 0;
      for await (const items of itemsOf(response)) {
        tellEveryTab({ items });
        announce("first-hand", items);
      }
    } catch (error) {
      if (error.code === "cursor_expired") await startAfresh().catch(() => {});
    }
    if (signal.aborted) return;
    if (failures > 0) tellEveryTab({ isConnected: false });
    const milliseconds = Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS);
    await new Promise((resolve) => {
      signal.onabort = resolve;
      setTimeout(resolve, milliseconds);
    });
  }
}

const startAfresh = async () => tellEveryTab({ since: (await api.get("/changes")).cursor });

/** The changes in each piece that arrives. A ping has none. */
async function* itemsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield lines.filter((it) => it.startsWith("data:")).map((it) => JSON.parse(it.slice(5)));
  }
}
