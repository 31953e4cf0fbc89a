// A message's HTML. The server has sanitized it, but this file does not rely on that: the frame
// runs no script, submits no form, fetches nothing, and cannot draw outside its own box.

import { inert } from "../core/inert.js";
import { handleKey } from "../core/keys.js";
import { h } from "../ui/dom.js";

const STYLESHEET = new URL("frame.css", import.meta.url);
const POLICY = `default-src 'none'; img-src data:; style-src ${STYLESHEET}; style-src-attr 'unsafe-inline'`;

// Without allow-scripts, allow-same-origin only lets this page measure the frame.
const SANDBOX = "allow-same-origin allow-popups allow-popups-to-escape-sandbox";

export function htmlBody({ body_html: html, sender }, signal) {
  // A writer who chose colours chose them for white paper.
  const isColoured = /style="[^"]{0,200}color/i.test(html);
  const scheme = isColoured ? "light" : document.documentElement.dataset.theme;
  const attributes = {
    sandbox: SANDBOX,
    title: `Message from ${sender.address}`,
    referrerpolicy: "no-referrer",
  };
  const frame = h(`iframe.html-body${isColoured ? ".paper" : ""}`, {
    ...attributes,
    onload: () => adopt(frame, signal),
  });
  frame.srcdoc = inert(
    `<!doctype html><html data-theme="${scheme}"><meta http-equiv="Content-Security-Policy" content="${POLICY}">` +
      `<link rel="stylesheet" href="${STYLESHEET}"><body dir="auto">${html}`,
  );
  return frame;
}

function adopt(frame, signal) {
  const inside = frame.contentDocument;
  if (!inside?.body) return;
  for (const link of [...inside.links]) {
    // A link opens outside the sandbox.
    if (!/^(https?|mailto):$/.test(link.protocol)) link.removeAttribute("href");
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  }
  inside.addEventListener("keydown", handleKey);
  const fit = () => (frame.style.height = `${inside.documentElement.offsetHeight}px`);
  const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
  watcher.observe(inside.documentElement);
  signal.addEventListener("abort", () => watcher.disconnect());
  fit();
}
