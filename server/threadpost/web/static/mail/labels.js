import { api, path } from "../core/api.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/forms.js";

const COLORS = {
  Teal: "#2a9d8f",
  Blue: "#3f7fd9",
  Violet: "#8a63d2",
  Pink: "#d1569b",
  Red: "#d9544d",
  Amber: "#d9911a",
  Green: "#5a9e3f",
  Grey: "#7d8786",
};

/** Makes a label, or changes the one given, and then calls `then(name)`. */
export function editLabel(label, then) {
  async function onSubmit(values) {
    const saved = await (label
      ? api.patch(path`/labels/${label.name}`, values)
      : api.post("/labels", values));
    await then?.(saved.name);
  }
  const chosen = label?.color ?? COLORS.Teal;
  const swatches = Object.entries(COLORS).map(([name, value]) => {
    const swatch = h("input", {
      type: "radio",
      name: "color",
      value,
      checked: value === chosen,
      "aria-label": name,
    });
    swatch.style.setProperty("--label", value);
    return swatch;
  });
  return ask(
    label ? "Edit label" : "New label",
    { submit: label ? "Save" : "Create", onSubmit },
    field("Name", "name", { value: label?.name, autocomplete: "off" }),
    h(".swatches", { role: "radiogroup", "aria-label": "Colour" }, swatches),
  );
}
