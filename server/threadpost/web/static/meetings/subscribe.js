// The page of Settings that makes and revokes the link for calendar apps.

import { api } from "../core/api.js";
import { redrawn, secret, section } from "../settings/parts.js";
import { button } from "../ui/buttons.js";
import { confirm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dateWithYear } from "../ui/format.js";
import { note } from "../ui/states.js";

const ABOUT = "See your meetings in any app that can subscribe to a calendar by its URL.";
const BREAKS = "Apps that use the present link will stop getting your meetings.";

export default async function subscribe() {
  let url = null;
  async function render(redraw) {
    const { created_at: createdAt } = await api.get("/meetings/feed");
    async function change(request) {
      url = (await request("/meetings/feed"))?.url;
      await redraw();
    }
    if (!createdAt) {
      const create = button("Create a private link", {
        kind: "primary",
        onclick: () => change(api.post),
      });
      return h(".actions", create);
    }
    const asking = (label, request) =>
      button(label, { onclick: () => confirm(`${label}?`, BREAKS, label, () => change(request)) });
    return [
      url
        ? [
            note(
              "warning",
              "Copy it now: it is shown only once. Whoever has it can read your calendar.",
            ),
            secret(url),
          ]
        : h("p", `Your link was made on ${dateWithYear(createdAt)}.`),
      h(".actions", asking("Replace the link", api.post), asking("Revoke the link", api.delete)),
    ];
  }
  return section("Calendar apps", ABOUT, await redrawn(render));
}
