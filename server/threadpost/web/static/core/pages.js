import { api } from "./api.js";

const [PAGE, LARGEST_PAGE] = [50, 200];

const fetchedAhead = new Map();

/** Asks for the first page of a list whose screen is still loading. It is used once. */
export function fetchAhead(route, query) {
  const page = api.get(route, { ...query, limit: PAGE });
  page.catch(() => {}); // the screen shows it
  fetchedAhead.set(JSON.stringify([route, query]), page);
}

export const forgetFetchedAhead = () => fetchedAhead.clear();

/** The part of a long list that has been fetched so far. */
export class Pages {
  items = [];
  hasMore = false;
  #cursor = null;
  #edition = 0; // an answer to a request from an older edition is stale, and is asked for again

  constructor(route, query, signal) {
    const key = JSON.stringify([route, query]);
    this.fetch = (cursor, limit) => {
      const ahead = fetchedAhead.get(key);
      fetchedAhead.delete(key);
      return ahead ?? api.get(route, { ...query, cursor, limit }, { signal });
    };
  }

  /** Fetches again as much as is held. */
  async refresh() {
    const [edition, wanted, items] = [this.#edition, Math.max(PAGE, this.items.length), []];
    let cursor = null;
    do {
      const page = await this.fetch(cursor, Math.min(wanted - items.length, LARGEST_PAGE));
      items.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor && items.length < wanted);
    return edition === this.#edition ? this.#keep(items, cursor) : this.refresh();
  }

  async extend() {
    if (!this.hasMore) return;
    const edition = this.#edition;
    const page = await this.fetch(this.#cursor, PAGE);
    return edition === this.#edition
      ? this.#keep([...this.items, ...page.items], page.next_cursor)
      : this.extend();
  }

  /** Shows a change ahead of the server. */
  replace(items) {
    this.#keep(items, this.#cursor);
  }

  #keep(items, cursor) {
    this.items = [...new Map(items.map((item) => [item.id, item])).values()];
    [this.#cursor, this.hasMore] = [cursor, Boolean(cursor)];
    this.#edition++;
  }
}
