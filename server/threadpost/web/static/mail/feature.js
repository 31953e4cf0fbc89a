export default { order: 10, screens: [{ path: "/inbox", load: () => import("./screen.js") }] };
