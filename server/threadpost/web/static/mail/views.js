// A view is one list of threads: a folder, a label or a search.

import { path } from "../core/api.js";

export const FOLDERS = [
  {
    id: "inbox",
    title: "Inbox",
    icon: "inbox",
    key: "i",
    empty: ["You are all caught up", "New mail appears here as it arrives."],
  },
  {
    id: "starred",
    title: "Starred",
    icon: "star",
    key: "s",
    empty: ["Nothing is starred", "Star a thread to keep it within reach."],
  },
  {
    id: "snoozed",
    title: "Snoozed",
    icon: "clock",
    key: "b",
    empty: ["Nothing is snoozed", "A snoozed thread waits here, then returns to your Inbox."],
  },
  { id: "drafts", title: "Drafts", icon: "file", key: "d" },
  {
    id: "sent",
    title: "Sent",
    icon: "send",
    key: "t",
    empty: ["Nothing sent yet", "Threads that you write on appear here."],
  },
  {
    id: "archive",
    title: "Archive",
    icon: "archive",
    key: "a",
    empty: ["Nothing is archived", "Archive a thread to clear it from your Inbox and keep it."],
  },
  {
    id: "spam",
    title: "Spam",
    icon: "spam",
    empty: ["No spam", "Threads that you report, or that blocked people start, go here."],
  },
  {
    id: "trash",
    title: "Trash",
    icon: "trash",
    empty: ["Trash is empty", "Threads that you throw away wait here."],
  },
];

export const isDiscarded = (thread) => thread.folder === "trash" || thread.folder === "spam";

/** Whether a thread stays in a folder's list, so that the list can change before the server answers. */
function folderHolds(id, thread) {
  if (id === "sent") return !isDiscarded(thread);
  if (id === "starred") return thread.starred && !isDiscarded(thread);
  if (id === "snoozed") return Boolean(thread.snoozed_until) && !isDiscarded(thread);
  return thread.folder === id;
}

export function viewFor({ folder, label, q }) {
  if (q) {
    const empty = [
      "Nothing matches",
      "Try fewer words, or add in:anywhere to look in Trash and Spam.",
    ];
    return {
      title: "Search",
      icon: "search",
      route: path`/search/${q}`,
      query: { q },
      empty,
      holds: () => true,
    };
  }
  if (label) {
    const empty = ["Nothing has this label", "Select a thread and press L to label it."];
    const holds = (thread) => thread.labels.includes(label) && !isDiscarded(thread);
    return {
      title: label,
      icon: "label",
      route: path`/label/${label}`,
      query: { label },
      empty,
      holds,
    };
  }
  const holds = (thread) => folderHolds(folder, thread);
  return {
    ...FOLDERS.find((it) => it.id === folder),
    route: `/${folder}`,
    query: { folder },
    holds,
  };
}
