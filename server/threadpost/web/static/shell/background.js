// What goes on behind every screen. It loads once the first is drawn, so as not to delay that.

import { compose, PANEL, REPLY_BOX } from "../compose/open.js";
import { recall } from "../compose/safety-net.js";
import { loadAhead } from "../core/parts.js";
import { followChanges } from "../core/stream.js";
import { keepCounts } from "./counts.js";
import { notifyOfNews } from "./notify.js";

export default function startBackground(sidebar) {
  keepCounts(sidebar);
  notifyOfNews();
  followChanges();
  if (recall("new")) compose();
  // Were these slow to open, the first letters of a message would be taken for shortcuts.
  for (const part of [PANEL, REPLY_BOX]) loadAhead(part, 400);
}
