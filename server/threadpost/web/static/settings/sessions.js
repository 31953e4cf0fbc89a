import { api, path } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dayAndTime } from "../ui/format.js";
import { entryList, redrawn, section } from "./parts.js";

// In this order, because each browser also claims to be those after it.
const BROWSERS = {
  "Edg/": "Edge",
  "Firefox/": "Firefox",
  "Chrome/": "Chrome",
  "Safari/": "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  "Mac OS": "macOS",
  Linux: "Linux",
};

export default async function sessions() {
  return section(
    "Sessions",
    "Where you are signed in. Sign out any that you do not recognize.",
    await redrawn(list),
  );
}

async function list(redraw) {
  const all = await api.all("/sessions");
  const ending = (route) => () => api.delete(route).then(redraw);
  const entry = ({ id, current, user_agent: agent, ip, created_at: at }) => ({
    title: device(agent ?? ""),
    detail: [`Since ${dayAndTime(at)}`, ip && ` · ${ip}`],
    action: current
      ? h("span.tag.good", "This one")
      : button("Sign out", { kind: "quiet", onclick: ending(path`/sessions/${id}`) }),
  });
  const endOthers = button("Sign out everywhere else", { onclick: ending("/sessions") });
  return [entryList(all.map(entry)), all.length > 1 && h(".actions", endOthers)];
}

function device(agent) {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (names) => names[Object.keys(names).find((it) => agent.includes(it))],
  );
  return browser && system ? `${browser} on ${system}` : agent.slice(0, 80) || "Unknown device";
}
