// Calls to the JSON API. Every failure is an ApiError whose message can be shown as it is.

export const ROOT = "/api/v1";
export const TOKEN_KEY = "threadpost.token";

// Read once, so that a tab never acts for someone who signed in after it opened.
export const token = localStorage.getItem(TOKEN_KEY);

const WORDING = {
  offline: "Threadpost cannot be reached. Check your connection, and try again.",
  idempotency_key_reused: "That had been sent already, as it was before you changed it.",
};

export class ApiError extends Error {
  name = "ApiError";

  constructor({ status = 0, code = "offline", detail, field = null } = {}) {
    super(WORDING[code] ?? detail);
    Object.assign(this, { status, code, field });
  }

  /** Puts what a person calls the faulty field in the place of the API's name for it. */
  rename(name) {
    if (!this.message.startsWith(`${this.field}: `)) return;
    const reason = this.message.slice(this.field.length + 2);
    const sentence = reason.startsWith(name) ? reason : reason[0].toUpperCase() + reason.slice(1);
    this.message = reason.includes(name) ? sentence : `${name}: ${reason}`;
  }
}

/** A template tag that escapes what it inserts: path`/threads/${id}`. */
export const path = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The successful Response. `key` is an Idempotency-Key; other options go to fetch. */
export async function request(method, route, { body, query = {}, key, headers, ...options } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const response = await fetch(`${ROOT}${route}${search.size ? `?${search}` : ""}`, {
    method,
    body: JSON.stringify(body),
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
      ...(key && { "Idempotency-Key": key }),
      ...headers,
    },
    ...options,
  }).catch(rethrowAsOffline);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ status: response.status }));
  if (token && problem.code === "unauthorized") dispatchEvent(new Event("session-ended"));
  throw new ApiError(problem);
}

function rethrowAsOffline(error) {
  throw error.name === "AbortError" ? error : new ApiError();
}

async function call(method, route, options) {
  const text = await (await request(method, route, options)).text().catch(rethrowAsOffline);
  return text ? JSON.parse(text) : null;
}

export const api = {
  get: (route, query, options) => call("GET", route, { query, ...options }),
  post: (route, body, options) => call("POST", route, { body, ...options }),
  put: (route, body, options) => call("PUT", route, { body, ...options }),
  patch: (route, body, options) => call("PATCH", route, { body, ...options }),
  delete: (route, body, options) => call("DELETE", route, { body, ...options }),

  /** The items of every page of a list, or of enough pages to hold `most`. */
  async all(route, query, { most = Infinity, ...options } = {}) {
    const items = [];
    let cursor = null;
    do {
      const page = await api.get(route, { limit: 200, ...query, cursor }, options);
      items.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor && items.length < most);
    return items;
  },
};
