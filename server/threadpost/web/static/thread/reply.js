// The foot of a thread: replies that wait to be sent, and then a reply box or the way to one.

import { api } from "../core/api.js";
import { loadPart } from "../core/parts.js";
import { bindKeys } from "../core/keys.js";
import { refreshOn } from "../core/live.js";
import { isMine } from "../core/session.js";
import { compose, REPLY_BOX } from "../compose/open.js";
import { recall } from "../compose/safety-net.js";
import { subjectOf } from "../mail/row.js";
import { button } from "../ui/buttons.js";
import { fill, h, refill } from "../ui/dom.js";
import { dayAndTime, fullTime } from "../ui/format.js";
import { note } from "../ui/states.js";
import { textBody } from "./text-body.js";

export function replyArea(threadId, latestMessage, signal) {
  const [waiting, prompt, box] = [h(".waiting"), h(""), h("")];
  let [thread, drafts, isWriting] = [null, null, false];

  async function write(saved, { focus = true } = {}) {
    const replyBox = await loadPart(REPLY_BOX);
    if (!isWriting) {
      isWriting = true;
      fill(box, replyBox({ thread_id: threadId, ...saved }, stopWriting));
      prompt.hidden = true;
    }
    if (focus) box.firstChild?.focusEditor();
  }

  function stopWriting() {
    [isWriting, prompt.hidden] = [false, false];
    drafts = drafts?.filter((draft) => draft.send_at) ?? []; // the one just closed may be sent by now
    refresh();
    drawPrompt();
    fill(box);
    prompt.querySelector("button")?.focus();
  }

  const unsent = () => drafts?.find((draft) => !draft.send_at);
  const reply = () =>
    thread?.imported
      ? answerImported(thread, latestMessage())
      : thread?.can_reply && write(unsent());
  const sendOn = () => latestMessage() && forward(thread, latestMessage());

  /** Only when it would differ: a click is lost if its button is replaced half-way. */
  function drawPrompt() {
    const label = unsent() ? "Continue your draft" : "Reply";
    const state = `${thread?.can_reply} ${label}`;
    if (!thread || state === prompt.dataset.state) return;
    prompt.dataset.state = state;
    refill(prompt, invitation(thread, label, reply, sendOn));
  }

  async function refreshDrafts() {
    const isFirst = drafts === null;
    drafts = await api.all("/drafts", { thread_id: threadId }, { signal });
    refill(waiting, drafts.filter((draft) => draft.send_at).map(waitingReply));
    drawPrompt();
    if (isFirst && (unsent() || recall(threadId))) await write(unsent(), { focus: false });
  }

  function takeBack(event) {
    if (event.detail.thread_id !== threadId || isWriting) return;
    event.preventDefault();
    write(event.detail);
  }

  function follow(latest) {
    thread = latest;
    drawPrompt();
  }

  const refresh = refreshOn(signal, ({ type }) => type.startsWith("draft."), refreshDrafts);
  refresh();
  bindKeys(signal, { r: reply, a: reply, f: sendOn });
  addEventListener("edit-draft", takeBack, { signal });
  return { element: h(".reply", waiting, prompt, box), follow };
}

function invitation(thread, replyLabel, reply, sendOn) {
  const isOut = !thread.can_reply && !thread.imported;
  return h(
    ".stack",
    isOut &&
      note(
        "info",
        "You have left this thread. To write on it again, ask one of its members to invite you.",
      ),
    h(
      ".actions",
      !isOut &&
        button(thread.imported ? "Reply in a new thread" : replyLabel, {
          icon: "reply",
          "data-key": "reply",
          onclick: reply,
        }),
      button("Forward", { icon: "forward", onclick: sendOn }),
    ),
  );
}

function waitingReply(draft) {
  const isImminent = new Date(draft.send_at) - new Date(draft.updated_at) <= 60_000;
  const onclick = async () => (await import("../compose/send.js")).takeBack(draft);
  const status = h(
    "span.grow.hint",
    isImminent ? "Sending…" : `Will be sent ${dayAndTime(draft.send_at)}`,
  );
  return h(
    ".waiting-reply",
    h(".line", status, button("Cancel and edit", { kind: "quiet", onclick })),
    textBody(draft.body),
  );
}

function quoted({ sender, sent_at: at, body }) {
  const author = sender.name ? `${sender.name} <${sender.address}>` : sender.address;
  return `\n\nOn ${fullTime(at)}, ${author} wrote:\n${body.replace(/^/gm, "> ")}`;
}

export function forward(thread, message) {
  return compose({
    subject: `Fwd: ${subjectOf(thread)}`,
    body: quoted(message),
    attachments: message.attachments,
  });
}

function answerImported(thread, message) {
  const people = new Set([message.sender, ...thread.members].map((person) => person.address));
  return compose({
    to: [...people].filter((address) => !isMine(address)),
    subject: thread.subject,
    body: quoted(message),
  });
}
