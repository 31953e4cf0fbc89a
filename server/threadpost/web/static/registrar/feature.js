// The pages for someone who was written to at an ordinary email address.

const screens = {
  "/invitation/:token": () => import("./invitation.js"),
  "/invitations": () => import("./ask-again.js"),
  "/claim/:registrar/:token": () => import("./claim.js"),
  "/opt-out/:token": () => import("./opt-out.js"),
  "/waiting-mail/:token": () => import("./download.js"),
};

export default {
  screens: Object.entries(screens).map(([path, load]) => ({ path, load, public: true })),
};
