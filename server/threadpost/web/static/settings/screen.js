import { contributions, loadPart } from "../core/features.js";
import { setTitle } from "../core/title.js";
import { fill, h } from "../ui/dom.js";
import { screenHeader } from "../ui/layout.js";
import { failure, loading } from "../ui/states.js";

export default function settingsScreen({ params, onDetail }) {
  const pages = contributions("settings");
  const tabs = pages.map(({ id, label }) => h("a", { href: `#/settings/${id}` }, label));
  const scroller = h(".scroll");

  async function show(id) {
    const page = pages.find((it) => it.id === id) ?? pages[0];
    const content = h(".settings", loading()); // a slow page fills an element that is no longer shown
    tabs.forEach((tab, index) => (tab.ariaCurrent = pages[index] === page ? "page" : null));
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
