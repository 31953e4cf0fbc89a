export default {
  order: 20,
  screens: [
    {
      path: "/settings/:page?",
      load: () => import("./screen.js"),
      styles: ["settings/settings.css"],
      detail: "page",
    },
  ],
  settings: [
    { id: "general", label: "General", load: () => import("./general.js") },
    { id: "notifications", label: "Notifications", load: () => import("./notifications.js") },
    { id: "security", label: "Security", load: () => import("./security.js") },
    { id: "sessions", label: "Sessions", load: () => import("./sessions.js") },
    { id: "tokens", label: "API tokens", load: () => import("./tokens.js") },
    { id: "blocks", label: "Blocked", load: () => import("./blocks.js") },
  ],
};
