// The only door from a string to markup. The page's policy allows this one Trusted Types policy,
// so any other use of innerHTML throws. What passes here must go where it cannot act: a sandboxed
// frame, or a parser whose output is rebuilt from an allowlist.

const rules = { createHTML: (html) => html };
const policy = globalThis.trustedTypes?.createPolicy("inert", rules) ?? rules;

export const inert = (html) => policy.createHTML(html);
