// The demo, which plays on a port of its own.

import { button, fill, h, panel } from "../lib/dom.js";
import { hint } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { link } from "../parts/header.js";
import { change } from "./requests.js";

const [buttons, problem] = [h("div", { class: "row" }), new Problem()];
const addressOf = (port) => `http://${location.hostname}:${port}/tables/1`;
const stop = () => problem.attempt(() => change("DELETE", "/demo"));

export const element = panel(
  "demo",
  "Demo",
  hint("Watch a short rendered game being scored live. It needs no camera, and isn’t added to your games."),
  problem.element,
  buttons,
);

export function draw({ demo_port: port, games }) {
  fill(
    buttons,
    port && link(addressOf(port), "Open the demo", { target: "demo" }),
    button(port ? "Play it again" : "Play the demo", play, { class: !port && !games && "primary" }),
    port && button("Stop the demo", stop),
  );
}

function play() {
  return problem.attempt(async () => {
    // A browser allows a new tab only at the moment of the click.
    const tab = open("", "demo");
    try {
      const { demo_port: port } = await change("POST", "/demo");
      (tab ?? window).location = addressOf(port);
    } catch (error) {
      tab?.close();
      throw error;
    }
  });
}
