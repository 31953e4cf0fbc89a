import { request } from "../core/api.js";
import { linkForm, linkPage } from "../entry/link-page.js";
import { card } from "../ui/card.js";
import { h } from "../ui/dom.js";

export default linkPage(({ token }) => {
  async function onSubmit() {
    const answer = await request("POST", "/claims/download", { body: { token } });
    const href = URL.createObjectURL(await answer.blob());
    h("a", { href, download: "waiting-mail.mbox" }).click();
  }
  return card(
    "Download your waiting mail",
    h("p", "This is everything that waited for you here, as an mbox file. Threadpost and most mail programs can import it."),
    linkForm({ submit: "Download", onSubmit }),
  );
});
