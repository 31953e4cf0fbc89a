import { api } from "../core/api.js";
import { prefer, preferences } from "../core/preferences.js";
import { me, refreshMe } from "../core/session.js";
import { h } from "../ui/dom.js";
import { fileSize, listOf } from "../ui/format.js";
import { checkbox, field, form, select } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { section } from "./parts.js";

const THEMES = [
  ["system", "Same as this device"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const UNDO_TIMES = [
  [0, "Off: send at once"],
  ...[5, 10, 20, 30].map((it) => [it, `${it} seconds`]),
];

export default async function general() {
  return [profile(), thisBrowser(), storage(await api.get("/storage"))];
}

function profile() {
  async function onSubmit(values) {
    await api.patch("/me", values);
    await refreshMe();
    toast("Name saved");
  }
  const hint = `Shown beside ${me.address}.${me.aliases?.length ? ` Mail to ${listOf(me.aliases)} comes here too.` : ""}`;
  const name = field("Name", "name", {
    value: me.name,
    hint,
    required: false,
    autocomplete: "name",
  });
  return section(
    "Profile",
    "How you appear to the people that you write to.",
    form({ submit: "Save", onSubmit }, name),
  );
}

function thisBrowser() {
  const { theme, undoSeconds, shortcuts } = preferences();
  const themes = select(THEMES, theme, { onchange: () => prefer({ theme: themes.value }) });
  const delays = select(UNDO_TIMES, undoSeconds, {
    onchange: () => prefer({ undoSeconds: Number(delays.value) }),
  });
  const onchange = ({ target }) => prefer({ shortcuts: target.checked });
  return section(
    "This browser",
    "These apply at once, and only here.",
    field("Appearance", "theme", { control: themes }),
    field("Time to undo sending", "undo", { control: delays }),
    checkbox("Keyboard shortcuts", { hint: "Press ? to see them.", checked: shortcuts, onchange }),
  );
}

function storage({ used_bytes: used, quota_bytes: quota }) {
  const bar = quota && h(".gauge", h(""));
  if (bar) bar.firstChild.style.width = `${Math.min(100, (100 * used) / quota)}%`;
  const text = h(
    "p",
    quota ? `${fileSize(used)} of ${fileSize(quota)} used` : `${fileSize(used)} used`,
  );
  return section("Storage", "Emptying Trash and Spam frees space.", text, bar || null);
}
