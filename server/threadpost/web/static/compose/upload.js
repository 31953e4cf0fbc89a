// One file on its way to the server. XMLHttpRequest, because fetch reports no upload progress.

import { ApiError, ROOT, token } from "../core/api.js";
import { me } from "../core/session.js";
import { fileSize } from "../ui/format.js";

export class Upload {
  progress = 0;
  error = null;
  onDone = () => {};
  #request;

  constructor(file, onChange) {
    Object.assign(this, { file, onChange, name: file.name, size: file.size });
  }

  start() {
    [this.progress, this.error] = [0, null];
    this.settled = this.#send()
      .then(this.onDone, (error) => (this.error = error.message))
      .then(this.onChange);
    this.onChange();
  }

  cancel() {
    this.#request?.abort();
  }

  async #send() {
    const limit = me.limits.max_attachment_bytes;
    if (this.size > limit) throw new Error(`Larger than the limit of ${fileSize(limit)}.`);
    const request = (this.#request = new XMLHttpRequest());
    request.open("POST", `${ROOT}/uploads?${new URLSearchParams({ name: this.name })}`);
    request.setRequestHeader("Authorization", `Bearer ${token}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      this.progress = loaded / (total || 1);
      this.onChange();
    };
    request.send(this.file);
    await new Promise((resolve) => (request.onloadend = resolve));
    if (request.status !== 201)
      throw new ApiError(request.response ?? { detail: "The upload was cut off." });
    return request.response;
  }
}
