import { api, path } from "../core/api.js";
import { isMine } from "../core/session.js";
import { compose } from "../compose/open.js";
import { menu } from "../ui/menu.js";
import { toast } from "../ui/toast.js";
import { forward } from "./reply.js";

export default function messageMenu(anchor, message) {
  const { address } = message.sender;
  const others = [
    { label: `Write to ${address}`, icon: "compose", run: () => compose({ to: [address] }) },
    { label: `Block ${address}`, icon: "block", run: () => block(address) },
  ];
  const sendOn = async () => forward(await api.get(path`/threads/${message.thread_id}`), message);
  menu(anchor, "Message options", [
    { label: "Forward", icon: "forward", run: sendOn },
    ...(isMine(address) ? [] : others),
  ]);
}

async function block(sender) {
  await api.post("/blocks", { sender });
  toast(`Blocked ${sender}`, { undo: () => api.delete(path`/blocks/${sender}`) });
}
