// What is being written, kept in this tab so that it outlives a reload or an ended session even
// when the server has not got it. A slot is a thread's id, or "new".

import { me } from "../core/session.js";

const keyOf = (slot) => `threadpost.writing.${me.address}.${slot}`;

export const recall = (slot) => JSON.parse(sessionStorage.getItem(keyOf(slot)));

export const forget = (slot) => sessionStorage.removeItem(keyOf(slot));

export function remember(slot, state) {
  try {
    sessionStorage.setItem(keyOf(slot), JSON.stringify(state));
  } catch {
    forget(slot); // too large to keep, and an older copy would mislead
  }
}
