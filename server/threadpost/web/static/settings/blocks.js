import { api, path } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { dateWithYear } from "../ui/format.js";
import { ADDRESS, field, form } from "../ui/forms.js";
import { entryList, redrawn, section } from "./parts.js";

export default async function blocks() {
  const about =
    "Threads that they start go to Spam, and their replies do not bring a thread back. They are not told.";
  return section("Blocked senders", about, await redrawn(list));
}

async function list(redraw) {
  const entry = ({ sender, created_at: at }) => ({
    title: sender.includes("@") ? sender : `Everyone at ${sender}`,
    detail: `Since ${dateWithYear(at)}`,
    action: button("Unblock", {
      kind: "quiet",
      onclick: () => api.delete(path`/blocks/${sender}`).then(redraw),
    }),
  });
  const onSubmit = (values) => api.post("/blocks", values).then(redraw);
  const sender = field("Address or Domain", "sender", {
    ...ADDRESS,
    autocomplete: "off",
    "data-key": "sender",
  });
  return [
    entryList((await api.all("/blocks")).map(entry), "Nobody is blocked."),
    form({ submit: "Block", onSubmit }, sender),
  ];
}
