// Drafts, with the messages that wait for their time above them.

import { api, path } from "../core/api.js";
import { refreshOn } from "../core/live.js";
import { Pages } from "../core/pages.js";
import { setTitle } from "../core/title.js";
import { button, iconButton } from "../ui/buttons.js";
import { ask, confirm } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { dayAndTime, shortTime } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { screenHeader } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { editDraft } from "./open.js";
import { takeBack } from "./send.js";

export default async function draftsScreen({ signal }) {
  const pages = new Pages("/drafts", {}, signal);
  const content = h(".scroll.list");
  function draw() {
    const drafts = pages.items.toSorted(
      (one, other) => Boolean(other.send_at) - Boolean(one.send_at),
    );
    const more =
      pages.hasMore &&
      button("Show more", { kind: "quiet", onclick: () => pages.extend().then(draw) });
    const nothing = empty(
      "file",
      "No drafts",
      "What you write is saved here as you type, until it is sent.",
    );
    refill(content, drafts.length > 0 ? [h("ul.plain-list", drafts.map(row)), more] : nothing);
  }
  const refresh = () => pages.refresh().then(draw);
  setTitle("Drafts");
  refreshOn(signal, ({ type }) => type.startsWith("draft."), refresh);
  await refresh();
  return h(".screen.drafts", screenHeader("Drafts"), content);
}

const titleOf = (draft) => draft.subject.trim() || "(no subject)";

function row(draft) {
  const who = draft.thread_id ? "Reply" : draft.to.join(", ") || "No recipients";
  const open = h(
    "button.grow",
    {
      "data-key": draft.id,
      onclick: () => (draft.send_at ? showScheduled(draft) : editDraft(draft)),
    },
    h(
      "span.line",
      h("b.clip", who),
      draft.send_at && h("span.tag.good", `Sends ${dayAndTime(draft.send_at)}`),
      draft.error && h("span.tag.bad", "Not sent"),
      h("span.grow"),
      draft.attachments.length > 0 && icon("attach"),
      h("time.hint", shortTime(draft.updated_at)),
    ),
    h("span.clip", titleOf(draft), h("span.hint", draft.body && ` · ${draft.body.slice(0, 200)}`)),
  );
  const remove = () => api.delete(path`/drafts/${draft.id}`);
  const onclick = () =>
    confirm("Discard this draft?", "Its text and files will be erased.", "Discard", remove);
  return h(
    "li.draft-row.line",
    open,
    iconButton("trash", `Discard ${titleOf(draft)}`, { onclick }),
  );
}

async function showScheduled(draft) {
  const content = [
    h("p.hint", `It will be sent ${dayAndTime(draft.send_at)}.`),
    h("p.scheduled-text", draft.body),
  ];
  if (await ask(titleOf(draft), { submit: "Stop it, and edit" }, content)) await takeBack(draft);
}
