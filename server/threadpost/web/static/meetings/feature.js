import { api, path } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { onChangesOnce, refreshOn } from "../core/live.js";
import { preferences } from "../core/preferences.js";
import { go } from "../core/router.js";
import { navigationLink, setCount } from "../ui/layout.js";

export const isAboutMeetings = (change) => change.type.startsWith("meeting.");

/** The count is of invitations that await an answer. */
function entry() {
  const link = navigationLink({ route: "/meetings", icon: "calendar", label: "Meetings" });
  const count = async () => setCount(link, (await api.all("/meetings/invitations")).length);
  refreshOn(null, isAboutMeetings, count)();
  return link;
}

async function notify({ meeting_id: id }) {
  const { title, organizer, status, revision } = await api.get(path`/meetings/${id}`);
  const verb = status === "cancelled" ? "Cancelled" : revision > 1 ? "Updated" : "Invitation";
  const body = organizer.address;
  new Notification(`${verb}: ${title}`, { body, tag: id }).onclick = () => {
    focus();
    go(path`/meetings/show/${id}`);
  };
}

function start() {
  bindKeys(null, { "g m": () => go("/meetings") });
  onChangesOnce(null, (items) => {
    if (!preferences().desktopNotifications || document.hasFocus()) return;
    const news = items.findLast((item) => item.notify && isAboutMeetings(item));
    if (news && globalThis.Notification?.permission === "granted") notify(news).catch(() => {});
  });
}

const screen = {
  load: () => import("./screen.js"),
  styles: [
    "meetings/calendar.css",
    "meetings/dialogs.css",
    "compose/recipients.css",
    "thread/attachments.css",
  ],
};

export default {
  order: 30,
  screens: [
    { ...screen, path: "/meetings/show/:id" },
    { ...screen, path: "/meetings/:view?/:day?", detail: "day" },
  ],
  navigation: [entry],
  start: [start],
  settings: [{ id: "calendar", label: "Calendar", load: () => import("./subscribe.js") }],
  shortcuts: [
    {
      Meetings: {
        "g m": "Go to meetings",
        c: "New meeting",
        t: "Today",
        j: "Later",
        k: "Earlier",
        w: "Week",
        a: "Agenda",
      },
    },
  ],
};
