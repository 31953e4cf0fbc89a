import { h } from "../ui/dom.js";
import { screenHeader } from "../ui/layout.js";

export default () => h(".screen", screenHeader("Inbox"));
