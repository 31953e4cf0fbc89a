import { iconButton } from "../ui/buttons.js";
import { h, refill } from "../ui/dom.js";
import { fullTime, shortTimeWithHour } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { avatar, nameOf } from "../ui/people.js";
import { attachments } from "./attachments.js";
import { deliveryStates } from "./delivery.js";
import { htmlBody } from "./html-body.js";
import { textBody } from "./text-body.js";

/** One message. Its body is built when it is first unfolded. */
export function messageCard(message, isOpen, signal) {
  const delivery = h(".delivery");
  const content = h(".message-content");
  const element = h(
    "details.message",
    { open: isOpen, ontoggle: build },
    summary(message),
    content,
  );
  let drawn;

  function build() {
    if (content.hasChildNodes()) return;
    const body = message.body_html ? htmlBody(message, signal) : textBody(message.body);
    refill(content, body, attachments(message.attachments), delivery, options(message));
  }
  function update(latest) {
    const states = JSON.stringify(latest.delivery);
    if (states === drawn) return;
    drawn = states;
    refill(delivery, deliveryStates(latest.delivery));
    element.classList.toggle(
      "undelivered",
      latest.delivery.some((it) => it.state === "failed"),
    );
  }
  if (isOpen) build();
  return { element, update };
}

function summary({ sender, sent_at: at, body, attachments: files }) {
  return h(
    "summary",
    avatar(sender),
    h(
      ".grow",
      h(".sender", h("bdi.clip", nameOf(sender)), sender.name && h("span.hint", sender.address)),
      h(".preview.clip", body.slice(0, 200)),
    ),
    h("span.tag.bad.when-undelivered", "Not delivered"),
    files.length > 0 && icon("attach"),
    h("time.hint", { datetime: at, title: fullTime(at) }, shortTimeWithHour(at)),
  );
}

function options(message) {
  const onclick = async ({ currentTarget }) =>
    (await import("./message-menu.js")).default(currentTarget, message);
  return iconButton("more", "Message options", { "aria-haspopup": "menu", onclick });
}
