import { bindKeys } from "../core/keys.js";
import { go } from "../core/router.js";
import { notifyOfNewMail } from "./notify.js";
import { sidebar } from "./sidebar.js";
import { FOLDERS } from "./views.js";

const folderIds = FOLDERS.filter((it) => it.id !== "drafts").map((it) => it.id);
const load = () => import("./screen.js");

function bindJumps() {
  const jumps = FOLDERS.filter((it) => it.key).map((it) => [`g ${it.key}`, () => go(`/${it.id}`)]);
  bindKeys(null, Object.fromEntries(jumps));
}

export default {
  order: 10,
  screens: [
    ...folderIds.map((folder) => ({ path: `/${folder}/:thread?`, params: { folder } })),
    { path: "/label/:label/:thread?" },
    { path: "/search/:q/:thread?" },
  ].map((screen) => ({ ...screen, load, detail: "thread" })),
  navigation: [sidebar],
  start: [bindJumps, notifyOfNewMail],
};
