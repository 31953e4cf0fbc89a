import { composer } from "./composer.js";
import { Draft } from "./draft.js";

/** The form for a reply, at the foot of its thread. */
export default function replyBox(given, onClose) {
  const placeholder = "Reply to everyone on this thread";
  const { element, editor } = composer(Draft.open(given), { placeholder, onClose });
  element.classList.add("reply-box");
  element.focusEditor = () => {
    editor.focus({ preventScroll: true });
    getSelection().selectAllChildren(editor);
    getSelection().collapseToEnd();
    element.scrollIntoView({ block: "nearest" });
  };
  return element;
}
