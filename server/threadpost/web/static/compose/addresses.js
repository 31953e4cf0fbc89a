// Addresses as people type and paste them, and whether each can be reached.

import { api, path } from "../core/api.js";

const REACH = {
  local: { tone: "good", icon: "check", text: "On your Domain" },
  federated: { tone: "good", icon: "check", text: "On Threadpost" },
  by_invitation: {
    tone: "warning",
    icon: "mail",
    text: "By invitation",
    advice: "will get an email inviting them to read this here.",
  },
  unreachable: {
    tone: "bad",
    icon: "alert",
    text: "Cannot be reached",
    advice: "cannot be reached. Check how it is spelt.",
  },
  unknown: {
    tone: "plain",
    icon: "help",
    text: "Not answering",
    advice: "is on a Domain that is not answering now. Sending will keep trying.",
  },
  invalid: {
    tone: "bad",
    icon: "alert",
    text: "Not an address",
    advice: "is not an address. One looks like name@domain.",
  },
};

const NAMED = /(?:"[^"]*"|[^<>@"\n;])*<([^<>]*)>/g;

/** From `Doe, Jo <jo@a.test>; ann@b.test bob@b.test` to its three addresses. */
export function splitAddresses(text) {
  const pieces = text
    .replace(/(@[^\s<>,;"]+)[\s,;]+/g, "$1\n")
    .replace(NAMED, "\n$1\n")
    .split(/[,;\n]/);
  return pieces.map((piece) => piece.trim().replace(/^mailto:/i, "")).filter(Boolean);
}

const known = new Map();

/** One of REACH, or null when the server cannot say. */
export function reachOf(address) {
  if (!/^[^\s@/]+@[^\s@/]+$/.test(address)) return Promise.resolve(REACH.invalid);
  if (!known.has(address)) {
    known.set(address, lookUp(address));
    setTimeout(() => known.delete(address), 60_000);
  }
  return known.get(address);
}

async function lookUp(address) {
  try {
    return REACH[(await api.get(path`/addresses/${address}`)).reach];
  } catch (error) {
    return error.status === 422 ? REACH.invalid : null;
  }
}
