// Runs before the rest of the client has loaded, so that the server works meanwhile.

import { fetchAhead } from "./core/pages.js";
import { me, resumeSession } from "./core/session.js";

const INBOX = /^(#\/?)?$|^#\/inbox(\/|$)/;

// The list comes after the feed's cursor, so that no change falls between the two.
export const sessionResumed = resumeSession().then(() => {
  if (me && INBOX.test(location.hash)) fetchAhead("/threads", { folder: "inbox" });
});
sessionResumed.catch(() => {}); // main.js shows it
