// The ways in. None needs a session.

const screens = {
  "/signup": () => import("./sign-up.js"),
  "/signup/:token": () => import("./finish-sign-up.js"),
  "/reset": () => import("./forgot-password.js"),
  "/reset/:token": () => import("./choose-password.js"),
  "/setup/:token": () => import("./choose-password.js"),
  "/real-email/:token": () => import("./confirm-real-email.js"),
  "/unsubscribe/:token": () => import("./unsubscribe.js"),
};

export default {
  screens: Object.entries(screens).map(([path, load]) => ({ path, load, public: true })),
};
