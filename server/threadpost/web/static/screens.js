// Every route, and what to load for it. docs/client.md says what an entry may hold.

const mail = { load: () => import("./mail/screen.js"), detail: "thread" };
const folders = ["inbox", "starred", "snoozed", "sent", "archive", "spam", "trash"];

const calendar = {
  load: () => import("./meetings/screen.js"),
  styles: [
    "meetings/calendar.css",
    "meetings/dialogs.css",
    "compose/recipients.css",
    "thread/attachments.css",
  ],
};

const withoutSession = {
  "/signup": () => import("./entry/sign-up.js"),
  "/signup/:token": () => import("./entry/finish-sign-up.js"),
  "/reset": () => import("./entry/forgot-password.js"),
  "/reset/:token": () => import("./entry/choose-password.js"),
  "/setup/:token": () => import("./entry/choose-password.js"),
  "/real-email/:token": () => import("./entry/confirm-real-email.js"),
  "/unsubscribe/:token": () => import("./entry/unsubscribe.js"),
  "/invitation/:token": () => import("./registrar/invitation.js"),
  "/invitations": () => import("./registrar/ask-again.js"),
  "/claim/:registrar/:token": () => import("./registrar/claim.js"),
  "/opt-out/:token": () => import("./registrar/opt-out.js"),
  "/waiting-mail/:token": () => import("./registrar/download.js"),
};

export const SIGN_IN = { public: true, load: () => import("./entry/sign-in.js") };
export const NOWHERE = { public: true, load: () => import("./entry/nowhere.js") };

export const SCREENS = [
  ...folders.map((folder) => ({ ...mail, path: `/${folder}/:thread?`, params: { folder } })),
  { ...mail, path: "/label/:label/:thread?" },
  { ...mail, path: "/search/:q/:thread?" },
  {
    path: "/drafts",
    load: () => import("./compose/drafts-screen.js"),
    styles: ["compose/drafts.css"],
  },
  {
    path: "/chats/:chat?",
    detail: "chat",
    load: () => import("./chat/screen.js"),
    styles: [
      "chat/list.css",
      "chat/pane.css",
      "thread/thread.css",
      "thread/members.css",
      "thread/attachments.css",
      "compose/compose.css",
      "compose/recipients.css",
    ],
  },
  { ...calendar, path: "/meetings/show/:id" },
  { ...calendar, path: "/meetings/:view?/:day?", detail: "day" },
  {
    path: "/settings/:page?",
    detail: "page",
    load: () => import("./settings/screen.js"),
    styles: ["settings/settings.css"],
  },
  ...Object.entries(withoutSession).map(([path, load]) => ({ path, load, public: true })),
];
