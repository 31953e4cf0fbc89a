import { api, newKey, path } from "../core/api.js";
import { h } from "../ui/dom.js";

const CHOICES = { yes: "Yes", maybe: "Maybe", no: "No" };

/** Yes, Maybe and No, for one occurrence or else the whole meeting. The change feed redraws. */
export function answerButtons(id, { label, chosen = null, occurrence = null }) {
  const send = (answer) =>
    api.post(path`/meetings/${id}/answers`, { answer, occurrence }, { key: newKey() });
  const choice = ([answer, text]) => {
    const state = { "aria-pressed": answer === chosen, "data-key": `${label} ${answer}` };
    return h("button", { type: "button", ...state, onclick: () => send(answer) }, text);
  };
  return h(
    ".segments",
    { role: "group", "aria-label": label },
    Object.entries(CHOICES).map(choice),
  );
}
