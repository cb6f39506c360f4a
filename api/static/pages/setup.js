// Choosing a table's camera, checking its picture, and setting the mat's corners.

import { Keeping } from "../cameras/keeping.js";
import { PhoneLink } from "../cameras/phone-link.js";
import { Rehearsal } from "../cameras/rehearsal.js";
import { verdictOn } from "../cameras/verdict.js";
import { button, fill, h, panel } from "../lib/dom.js";
import { field, hint, matField } from "../lib/forms.js";
import { Problem } from "../lib/problem.js";
import { get, patience, send } from "../lib/server.js";
import { session } from "../lib/session.js";
import { CornerPicker } from "../reading/corners.js";
import { header, link, numberInPath } from "../parts/header.js";
import { alarm } from "../parts/status.js";

const REFRESH_MS = 1500;

const table = numberInPath();
const address = `/api/tables/${table}/camera`;
const [picker, phoneLink, keeping] = [new CornerPicker(), new PhoneLink(address), new Keeping(address)];
const rehearsal = new Rehearsal(address);
const [choosing, cornering] = [new Problem(), new Problem()];
const [alarms, verdict, present, found, cornerButtons] = ["alarms", "stack", "stack", "stack", "row"].map((name) =>
  h("div", { class: name }),
);
const picture = panel(
  "camera-picture",
  "Picture",
  picker.element,
  hint("The outline should follow the mat’s edges. If it doesn’t, drag its corners, or tap them."),
  cornering.element,
  cornerButtons,
);
let camera = null;
let isMoved = false;
let pictureUrl = null;

const onsubmit = async (event) => {
  event.preventDefault();
  // The address may hold a password, so it stays on the screen only while it might need correcting.
  if (await choose(new FormData(event.target).get("source"))) event.target.reset();
};
const usePhone = button("Use a phone", () => choose("phone"));
const chooser = panel(
  "camera-choice",
  "Camera",
  present,
  phoneLink.element,
  choosing.element,
  usePhone,
  button("Look for USB cameras", lookForCameras),
  found,
  h(
    "form",
    { class: "stack", onsubmit },
    field("Or a network camera’s address", {
      name: "source",
      required: true,
      placeholder: "rtsp://… or http://…",
      autocomplete: "off",
      autocapitalize: "none",
    }),
    hint("Give the address of the video itself, not of the app’s home page. A camera may take 20 seconds to answer."),
    h("button", {}, "Use this address"),
  ),
);
const [sizing, presentSize] = [new Problem(), h("p", { role: "status" })];
const sizer = panel(
  "mat-size",
  "Mat",
  presentSize,
  sizing.element,
  h("form", { onsubmit: setSize }, matField(), h("button", {}, "Use this size")),
);
const ways = [session.desk && link("/desk", "Desk"), link(`/tables/${table}`, "To the table")];
const bar = header(`Table ${table} set-up`, h("nav", { class: "about" }, ways));

if (session.scorer) {
  picture.hidden = true;
  const side = h("aside", {}, panel("verdict", "Verdict", verdict), chooser, sizer, keeping.element);
  document.body.replaceChildren(bar, alarms, h("main", { class: "setup" }, h("div", { class: "stack views" }, picture, rehearsal.element), side));
  picker.onchange = () => {
    isMoved = true;
    draw();
  };
  keepLooking();
} else {
  fill(alarms, alarm("Only the scorer may set up a camera. Open the scorer’s link in this browser, then come back."));
  document.body.replaceChildren(bar, alarms);
}

async function keepLooking() {
  try {
    if (!document.hidden) {
      camera = await get(address);
      draw();
      await Promise.all([showSize(), phoneLink.refresh(camera), keeping.refresh(), rehearsal.refresh(Boolean(camera?.mode))]);
      if (camera?.mode) await showPicture();
      fill(alarms, camera?.trouble && alarm(camera.trouble));
      picture.removeAttribute("data-old");
    }
  } catch (error) {
    fill(alarms, alarm(camera?.trouble ?? error.message));
    picture.setAttribute("data-old", "");
  }
  setTimeout(keepLooking, REFRESH_MS);
}

async function showPicture() {
  const { width_px: width, height_px: height } = camera.mode;
  const reply = await fetch(`${address}/picture`, { signal: patience(20_000) }).catch(() => null);
  if (!reply?.ok) throw new Error("The camera is sending no picture. Check that it is on and plugged in.");
  const [old, url] = [pictureUrl, URL.createObjectURL(await reply.blob())];
  await h("img", { src: url }).decode();
  picker.showPicture((pictureUrl = url), width, height);
  URL.revokeObjectURL(old);
}

async function showSize() {
  const { mat } = camera ?? (await get(`/api/tables/${table}`));
  fill(presentSize, `It is taken to be ${mat.length_mm} × ${mat.width_mm} mm.`);
}

function setSize(event) {
  event.preventDefault();
  return sizing.attempt(async () => {
    camera = await send("PUT", `${address}/mat`, { mat: new FormData(event.target).get("mat") });
    await showSize();
  });
}

function choose(source) {
  return choosing.attempt(async () => {
    camera = await send("PUT", address, { source });
    isMoved = false;
    fill(found);
    draw();
    await phoneLink.refresh(camera);
  });
}

function lookForCameras() {
  return choosing.attempt(async () => {
    const cameras = await get("/api/cameras");
    const offer = ({ source, label, mode, table: user }) =>
      button(
        [label, mode && `${mode.width_px} × ${mode.height_px}`, user && `at table ${user}`].filter(Boolean).join(", "),
        () => choose(source),
        { disabled: Boolean(user) },
      );
    fill(
      found,
      cameras.length
        ? cameras.map(offer)
        : hint("None was found. Plug one in to the computer that runs winkeye, and look again."),
    );
  });
}

function setCorners(corners) {
  return cornering.attempt(async () => {
    camera = await send("PUT", `${address}/corners`, { corners });
    isMoved = false;
    draw();
  });
}

function draw() {
  picture.hidden = !camera?.mode;
  usePhone.hidden = camera?.kind === "phone";
  if (!isMoved) picker.showCorners(camera?.outline ?? []);
  const putBack = () => {
    isMoved = false;
    draw();
  };
  fill(
    cornerButtons,
    isMoved && [
      button("Use these corners", () => setCorners(picker.corners), {
        class: "primary",
        disabled: picker.corners.length < 4,
      }),
      button("Put them back", putBack),
    ],
    button("Find the mat again", () => setCorners(null)),
  );
  fill(
    present,
    camera
      ? [
          h("p", {}, h("b", {}, camera.label), camera.mode && `, ${camera.mode.width_px} × ${camera.mode.height_px}`),
          button("Use no camera", () => choose(null)),
        ]
      : hint("This table has no camera."),
  );
  fill(verdict, camera ? verdictOn(camera) : hint("Choose a camera, or score this table from photos."));
}
