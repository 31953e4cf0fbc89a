// The form for a draft, shared by the panel and the reply box. A failure leaves it as it was.

import { button, iconButton } from "../ui/buttons.js";
import { confirm } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { note } from "../ui/states.js";
import { timeMenu } from "../ui/time-menu.js";
import { toast } from "../ui/toast.js";
import { editDraft } from "./open.js";
import { createEditor } from "./editor.js";
import { acceptFiles, attachButton, fileList } from "./files.js";
import { send } from "./send.js";

/** `header` goes above the text. `recipients` is its address field, if it has one. */
export function composer(draft, { header, recipients, placeholder, onClose }) {
  const editor = createEditor(draft.fields, placeholder, (bodies) => draft.change(bodies));
  const problem = h(
    ".problem",
    { role: "alert" },
    draft.error && note("bad", `It was not sent. ${draft.error.detail}`),
  );
  const status = h("span.hint.grow.clip", draft.status);
  const later = iconButton("down", "Send later", {
    "aria-haspopup": "menu",
    onclick: () => timeMenu(later, "Send later", submit),
  });
  const footer = h(
    ".composer-foot",
    h(
      ".send",
      button("Send", { kind: "primary", title: "Send (Ctrl Enter)", onclick: () => submit() }),
      later,
    ),
    attachButton(draft),
    editor.tools,
    status,
    iconButton("trash", "Discard draft", { onclick: discard }),
  );
  const element = h(
    ".composer",
    { onkeydown },
    header,
    editor.element,
    fileList(draft),
    problem,
    footer,
  );

  /** Closes the form if `step` succeeds, and gives whether it did. Nothing can be typed meanwhile. */
  async function attempt(step) {
    if (element.ariaBusy) return false;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await step();
      onClose();
      return true;
    } catch (error) {
      fill(problem, note("bad", error.message));
      return false;
    } finally {
      element.ariaBusy = null;
    }
  }

  function submit(time) {
    return attempt(async () => {
      recipients?.finish();
      const { subject, body, attachments } = draft.fields;
      if (!(subject.trim() || body.trim() || attachments.length || draft.uploads.length))
        throw new Error("Write something first.");
      await send(draft, time).catch(recipients?.explain);
    });
  }

  /** Text can be brought back, but the server erases a discarded draft's files. */
  async function discard() {
    const hasFiles = draft.fields.attachments.length > 0;
    if (
      hasFiles &&
      !(await confirm("Discard this draft?", "Its text and files will be erased.", "Discard"))
    )
      return;
    const undo = !hasFiles && !draft.isEmpty && (async () => editDraft(await draft.restore()));
    if ((await attempt(() => draft.discard())) && undo) toast("Draft discarded", { undo });
  }

  const putAway = () => attempt(() => draft.putAway());

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
    else if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing) putAway();
    else return;
    event.preventDefault();
  }

  element.addEventListener("beforeinput", (event) => element.ariaBusy && event.preventDefault());
  draft.addEventListener("status", () => (status.textContent = status.title = draft.status));
  acceptFiles(element, draft);
  return { element, editor: editor.element, putAway };
}
