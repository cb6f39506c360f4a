// On the set-up page: the code that makes a phone the table's camera.

import { button, fill, h } from "../lib/dom.js";
import { ask, hint } from "../lib/forms.js";
import { get, send } from "../lib/server.js";
import { link } from "../parts/header.js";
import { alarm } from "../parts/status.js";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export class PhoneLink {
  element = h("div", { class: "stack phone-link" });

  constructor(cameraAddress) {
    this.address = `${cameraAddress}/link`;
  }

  /** The link changes when phones are let in, or the laptop joins another network. */
  async refresh(camera) {
    camera?.kind === "phone" ? this.#show(await get(this.address)) : fill(this.element);
  }

  #show({ url, qr }) {
    fill(
      this.element,
      LOOPBACK.includes(new URL(url).hostname)
        ? alarm("No phone can reach this computer yet. Join a network, and press “Let phones join” on the desk.")
        : [
            h("img", { src: qr, alt: "QR code for the phone that is to be the camera" }),
            hint("Scan this with that phone. It lets the phone send pictures to this table, and do nothing else."),
          ],
      h(
        "div",
        { class: "row" },
        link(url, "Open the link here", { class: "button quiet" }),
        button("Cancel this link", () => this.#cancel(), { class: "quiet" }),
      ),
    );
  }

  #cancel() {
    ask({
      title: "Cancel the phone’s link?",
      fields: hint("The phone that has it stops being the camera, and there will be a new code to scan."),
      verb: "Make a new link",
      submit: async () => this.#show(await send("DELETE", this.address)),
    });
  }
}
