// The files of a message that is being written. files.js draws them.

import { Upload } from "./upload.js";

export class Tray extends EventTarget {
  fields = { attachments: [] };
  uploads = [];

  change(fields) {
    Object.assign(this.fields, fields);
  }

  attach(file) {
    const upload = new Upload(file, () => this.dispatchEvent(new Event("files")));
    upload.onDone = (attachment) => {
      this.uploads = this.uploads.filter((it) => it !== upload);
      this.change({ attachments: [...this.fields.attachments, attachment] });
    };
    this.uploads.push(upload);
    upload.start();
  }

  detach(file) {
    file.cancel?.();
    this.uploads = this.uploads.filter((it) => it !== file);
    this.change({ attachments: this.fields.attachments.filter((it) => it !== file) });
    this.dispatchEvent(new Event("files"));
  }

  /** The attachments, once every upload has become one. */
  async ready() {
    await Promise.all(this.uploads.map((upload) => upload.settled));
    if (this.uploads.length > 0)
      throw new Error(`${this.uploads[0].name} is not attached. Try it again, or remove it.`);
    return this.fields.attachments;
  }
}
