// A message's files. An <img> or a download cannot send the token, so each asks for a ticket.

import { api, path } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { fileSize } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;
const LARGEST_PREVIEW_BYTES = 15 * 2 ** 20;

const urlOf = async (file) =>
  (await api.post("/tickets", { path: path`/attachments/${file.id}` })).url;

async function download(file) {
  h("a", { href: await urlOf(file), download: file.name }).click();
}

export function attachments(files) {
  return (
    files.length > 0 &&
    h("ul.plain-list.attachments", { "aria-label": "Files" }, files.map(attachment))
  );
}

export function attachment(file) {
  const caption = h(".grow", h("bdi.clip", file.name), h("span.hint", fileSize(file.size)));
  const attributes = {
    type: "button",
    title: `Download ${file.name}`,
    onclick: () => download(file),
  };
  const item = h(
    "li.attachment",
    h("button.line", attributes, icon("file"), caption, icon("download")),
  );
  if (PICTURE.test(file.media_type) && file.size <= LARGEST_PREVIEW_BYTES)
    item.prepend(preview(file));
  return item;
}

function preview(file) {
  const drop = () => element.remove();
  const picture = h("img", { alt: `Preview of ${file.name}`, onerror: drop });
  const element = h("button.thumbnail", { type: "button", onclick: () => enlarge(file) }, picture);
  urlOf(file).then((url) => (picture.src = url), drop);
  return element;
}

async function enlarge(file) {
  const save = button("Download", { icon: "download", onclick: () => download(file) });
  const picture = h("img", { src: await urlOf(file), alt: file.name });
  dialog(file.name, h(".lightbox", picture, save)).classList.add("wide");
}
