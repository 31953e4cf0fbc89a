// The files of a Tray: choosing, dropping, and their progress.

import { button, iconButton } from "../ui/buttons.js";
import { arrange, h, refill } from "../ui/dom.js";
import { fileSize } from "../ui/format.js";
import { icon } from "../ui/icons.js";

export function fileList(tray) {
  const element = h("ul.plain-list.draft-files", { "aria-label": "Attached files" });
  const chips = new WeakMap();
  function chip(file) {
    if (!chips.has(file))
      chips.set(
        file,
        fileChip(file, () => tray.detach(file)),
      );
    chips.get(file).update();
    return chips.get(file).element;
  }
  const draw = () => arrange(element, [...tray.fields.attachments, ...tray.uploads].map(chip));
  tray.addEventListener("files", draw);
  draw();
  return element;
}

/** `file` is an Upload, or an attachment that the server has. */
function fileChip(file, remove) {
  const state = h("span.line");
  const element = h(
    "li.line",
    icon("file"),
    h("bdi.clip", file.name),
    state,
    iconButton("close", `Remove ${file.name}`, { onclick: remove }),
  );
  function update() {
    element.classList.toggle("bad", Boolean(file.error));
    if (file.error)
      refill(
        state,
        h("span", { role: "alert" }, file.error),
        button("Try again", { kind: "quiet", onclick: () => file.start() }),
      );
    else if (file.id) refill(state, h("span.hint", fileSize(file.size)));
    else
      refill(
        state,
        h("progress", { value: file.progress, "aria-label": `Uploading ${file.name}` }),
      );
  }
  return { element, update };
}

const paperclip = (onclick) => iconButton("attach", "Attach files", { onclick });

export function attachButton(tray, opener = paperclip) {
  function onchange() {
    for (const file of input.files) tray.attach(file);
    input.value = "";
  }
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return [input, opener(() => input.click())];
}

export function acceptFiles(element, tray) {
  function take(event, transfer) {
    element.classList.remove("dropping");
    // A spreadsheet copies a picture of its cells beside their text, and the text is what is meant.
    if (
      transfer.files.length === 0 ||
      (event.type === "paste" && transfer.types.includes("text/rtf"))
    )
      return;
    event.preventDefault();
    for (const file of transfer.files) tray.attach(file);
  }
  element.addEventListener("dragover", (event) => {
    if (element.classList.toggle("dropping", event.dataTransfer.types.includes("Files")))
      event.preventDefault();
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => take(event, event.dataTransfer), { capture: true });
  element.addEventListener("paste", (event) => take(event, event.clipboardData), { capture: true });
}
