// A message being written. It saves itself, and goes on trying after its editor has closed.

import { api, newKey, path } from "../core/api.js";
import { forget, recall, remember } from "./safety-net.js";
import { Tray } from "./tray.js";

const [PAUSE_MS, RETRY_MS] = [800, 5000];
const BLANK = { to: [], subject: "", body: "", body_html: null, attachments: [] };

/** By slot, the drafts with text or files that the server does not have yet. */
const unsaved = new Map();
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());

export class Draft extends Tray {
  status = "";
  #isDirty = false;
  #isEnded = false;
  #isCopy = false; // of a draft that may have been sent, which its writer has yet to be told
  #queue = Promise.resolve();
  #sendKey = newKey();
  #timer;

  /** Goes on with what this tab was writing in the same place, if anything; else with `given`. */
  static open(given) {
    const slot = given.thread_id ?? "new";
    const kept = recall(slot);
    if (unsaved.has(slot)) return unsaved.get(slot);
    const isResumed = kept && (kept.isDirty || kept.isCopy || slot === "new");
    const draft = new Draft(isResumed ? { ...given, ...kept.saved, ...kept.fields } : given);
    draft.#isCopy = Boolean(isResumed && kept.isCopy);
    if (kept?.isDirty) draft.change({});
    return draft;
  }

  constructor({ id, etag, thread_id: threadId, error, ...given }) {
    super();
    const fields = Object.fromEntries(
      Object.keys(BLANK).map((name) => [name, given[name] ?? BLANK[name]]),
    );
    Object.assign(this, {
      threadId,
      error,
      fields,
      slot: threadId ?? "new",
      saved: id ? { id, etag } : null,
    });
  }

  get isEmpty() {
    const { to, subject, body, attachments } = this.fields;
    return !(
      to.length ||
      subject.trim() ||
      body.trim() ||
      attachments.length ||
      this.uploads.length
    );
  }

  change(fields) {
    if (this.#isEnded) return;
    super.change(fields);
    [this.#isDirty, this.#sendKey] = [true, newKey()];
    this.#report("");
    this.#saveIn(PAUSE_MS);
  }

  attach(file) {
    super.attach(file);
    this.#report(this.status);
  }

  /** Keeps it on the server, unless it is empty, and lets go of it here. */
  async putAway() {
    if (this.isEmpty) return this.discard();
    await this.ready();
    await this.#inTurn(() => this.#save());
    this.#end();
  }

  async discard() {
    for (const upload of this.uploads) upload.cancel();
    await this.#inTurn(async () => {
      if (this.saved)
        await api
          .delete(this.#route)
          .catch((error) => error.status === 404 || Promise.reject(error));
      this.#end();
    });
  }

  /** Saves a discarded draft again, and gives it as the server has it. */
  restore() {
    this.saved = null;
    return this.#write();
  }

  /** Sends it now and gives the Message, or sets `timing` and gives the saved draft. */
  async send(timing) {
    await this.ready();
    return this.#inTurn(async () => {
      this.#isDirty ||= !this.saved;
      await this.#save();
      if (this.#isCopy) this.#warnOfSendingTwice();
      const options = { headers: { "If-Match": this.saved.etag }, key: this.#sendKey };
      const sending = timing
        ? api.patch(this.#route, timing, options)
        : api.post(`${this.#route}/send`, undefined, options);
      const sent = await sending.catch((error) => this.#refuseToSendTwice(error));
      this.#end();
      return sent;
    });
  }

  #refuseToSendTwice(error) {
    if (!isTakenElsewhere(error)) throw error;
    this.saved = null;
    this.change({});
    this.#warnOfSendingTwice();
  }

  #warnOfSendingTwice() {
    this.#isCopy = false;
    this.#report(this.status);
    throw new Error(
      "This draft has been changed or sent already. Look in Drafts and Sent; sending again sends this text too.",
    );
  }

  get #route() {
    return path`/drafts/${this.saved.id}`;
  }

  #inTurn(step) {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }

  #saveIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.#save()).catch(() => {}), milliseconds);
  }

  async #save() {
    if (!this.#isDirty || this.#isEnded) return;
    const key = this.#sendKey;
    try {
      const { id, etag } = await this.#write();
      [this.saved, this.#isDirty] = [{ id, etag }, key !== this.#sendKey];
      this.#report(this.#isDirty ? "" : "Saved");
    } catch (error) {
      const isPassing = [0, 429].includes(error.status) || error.status >= 500;
      this.#report(isPassing ? "Not saved yet" : `Not saved. ${error.message}`);
      if (isPassing) this.#saveIn(RETRY_MS);
      throw error;
    }
  }

  /** When the draft has changed or gone, by another window or a send whose answer was lost,
   *  this text becomes a second one. */
  async #write() {
    const { to, subject, attachments, ...text } = this.fields;
    const place = this.threadId ? { thread_id: this.threadId } : { to, subject };
    const body = { ...place, ...text, attachments: attachments.map((file) => file.id) };
    const create = () => api.post("/drafts", body);
    if (!this.saved) return create();
    const update = api.patch(this.#route, body, { headers: { "If-Match": this.saved.etag } });
    return update.catch((error) => {
      if (!isTakenElsewhere(error)) throw error;
      this.#isCopy = true;
      return create();
    });
  }

  #report(status) {
    this.status = status;
    const isPending = this.#isDirty || this.uploads.length > 0;
    if (isPending) unsaved.set(this.slot, this);
    else unsaved.delete(this.slot);
    const state = { isDirty: this.#isDirty, isCopy: this.#isCopy };
    if (isPending || this.#isCopy || !this.threadId)
      remember(this.slot, { saved: this.saved, fields: this.fields, ...state });
    else forget(this.slot);
    this.dispatchEvent(new Event("status"));
  }

  #end() {
    this.#isEnded = true;
    clearTimeout(this.#timer);
    unsaved.delete(this.slot);
    forget(this.slot);
  }
}

const isTakenElsewhere = (error) => error.status === 412 || error.status === 404;
