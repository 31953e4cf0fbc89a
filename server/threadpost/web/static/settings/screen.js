import { loadPart } from "../core/parts.js";
import { setTitle } from "../core/title.js";
import { fill, h } from "../ui/dom.js";
import { screenHeader } from "../ui/layout.js";
import { failure, loading } from "../ui/states.js";

const PAGES = [
  { id: "general", label: "General", load: () => import("./general.js") },
  { id: "notifications", label: "Notifications", load: () => import("./notifications.js") },
  { id: "security", label: "Security", load: () => import("./security.js") },
  { id: "sessions", label: "Sessions", load: () => import("./sessions.js") },
  { id: "tokens", label: "API tokens", load: () => import("./tokens.js") },
  { id: "blocks", label: "Blocked", load: () => import("./blocks.js") },
  { id: "calendar", label: "Calendar", load: () => import("../meetings/subscribe.js") },
];

export default function settingsScreen({ params, onDetail }) {
  const tabs = PAGES.map(({ id, label }) => h("a", { href: `#/settings/${id}` }, label));
  const scroller = h(".scroll");

  async function show(id) {
    const page = PAGES.find((it) => it.id === id) ?? PAGES[0];
    const content = h(".settings", loading()); // a slow page fills one that is no longer shown
    tabs.forEach((tab, index) => (tab.ariaCurrent = PAGES[index] === page ? "page" : null));
    setTitle(`${page.label} · Settings`);
    fill(scroller, content);
    try {
      fill(content, await (await loadPart(page))());
    } catch (error) {
      fill(
        content,
        failure(error, () => show(id)),
      );
    }
  }
  onDetail(show);
  show(params.page);
  return h(
    ".screen",
    screenHeader("Settings"),
    h("nav.tabs", { "aria-label": "Settings" }, tabs),
    scroller,
  );
}
