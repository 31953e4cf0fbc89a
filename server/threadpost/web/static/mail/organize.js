// Filing and marking threads. The screen changes at once; the server follows, and undo is offered.

import { api } from "../core/api.js";
import { plural } from "../ui/format.js";
import { toast } from "../ui/toast.js";

const BATCH = 200;
const local = new EventTarget();
let earlier = Promise.resolve(); // patches reach the server in the order in which they were made

/** Calls `listener(threads)` with what this tab just did; a thread that is gone has `deleted`. */
export function onOrganized(signal, listener) {
  local.addEventListener("organized", (event) => listener(event.data), { signal });
}

export function announce(threads) {
  local.dispatchEvent(new MessageEvent("organized", { data: threads }));
}

/** Calls `listener()` when the server refused what was already shown. */
export const onRefused = (signal, listener) =>
  local.addEventListener("refused", listener, { signal });

const counted = (threads) =>
  threads.length === 1 ? "Thread" : plural(threads.length, "thread");

/** `done`, such as "archived", is said in a toast. */
export async function organize(threads, patch, done) {
  if (threads.length === 0) return;
  announce(threads.map((thread) => predict(thread, patch)));
  const sending = earlier.then(() => inBatches("/threads/batch", threads, { patch }));
  earlier = sending.catch(() => {});
  if (done)
    toast(`${counted(threads)} ${done}`, { undo: () => sending.then(() => undo(threads, patch)) });
  await sending;
}

export async function deleteForever(threads) {
  await inBatches("/threads/batch/delete", threads);
  announce(threads.map((thread) => ({ ...thread, deleted: true })));
  toast(`${counted(threads)} deleted`);
}

function predict(thread, { add_labels = [], remove_labels = [], ...fields }) {
  const labels = [...new Set([...thread.labels, ...add_labels])].filter(
    (it) => !remove_labels.includes(it),
  );
  const snoozing = "snoozed_until" in fields && {
    folder: fields.snoozed_until ? "archive" : "inbox",
  };
  return {
    ...thread,
    labels,
    ...snoozing,
    ...(fields.folder && { snoozed_until: null }),
    ...fields,
  };
}

async function inBatches(route, threads, body) {
  try {
    for (let start = 0; start < threads.length; start += BATCH) {
      await api.post(route, {
        ids: threads.slice(start, start + BATCH).map((it) => it.id),
        ...body,
      });
    }
  } catch (error) {
    announce(threads);
    local.dispatchEvent(new Event("refused"));
    throw error;
  }
}

/** The patch that puts a thread back as it was. Where it lies is its folder and its snooze. */
function inverse(thread, patch) {
  const kept = ["unread", "starred", "muted"].filter((name) => name in patch);
  if (patch.add_labels || patch.remove_labels) kept.push("labels");
  if ("folder" in patch || "snoozed_until" in patch)
    kept.push(thread.snoozed_until ? "snoozed_until" : "folder");
  return Object.fromEntries(kept.map((name) => [name, thread[name]]));
}

async function undo(threads, patch) {
  const groups = Map.groupBy(threads, (thread) => JSON.stringify(inverse(thread, patch)));
  for (const [back, group] of groups) await organize(group, JSON.parse(back));
  toast("Undone");
}
