// A phone as a table's camera. Over plain HTTP it only prepares its owner for the browser's warning.

import { button, fill, h, panel, s, set } from "../lib/dom.js";
import { hint, menu } from "../lib/forms.js";
import { link, numberInPath } from "../parts/header.js";
import { alarm } from "../parts/status.js";
import { Acceptance } from "./acceptance.js";
import { Film, SIZES } from "./film.js";
import { Cancelled, FRAME_EVERY_MS, Sender, Unanswered } from "./sender.js";
import { verdictOn } from "./verdict.js";

const [RETRY_MS, STALLED_MS] = [700, 3000];
// The focus is held once the mat has been in view this long, and let go once it has been lost for longer.
const [HOLD_AFTER_MS, LET_GO_AFTER_MS] = [3000, 20_000];
const STEPS = [
  ["Safari", "Show Details, then “visit this website”, then Visit Website."],
  ["Chrome", "Advanced, then Proceed."],
  ["Firefox", "Advanced, then Accept the Risk and Continue."],
];

const [table, key] = [numberInPath(), location.hash.slice(1)];
const [film, sender] = [new Film(), new Sender(table, key)];
const [alarms, verdict, advice] = ["alarms", "stack", "stack"].map((name) => h("div", { class: name }));
const outline = s("polygon");
const overlay = s("svg", { role: "img", "aria-label": "The mat’s outline" }, outline);
let size = localStorage.getItem("winkeye-size") === "smaller" ? "smaller" : "sharpest";
let [wakeLock, sentAt] = [null, null];
let [seesMat, seesMatSince] = [false, 0];
const acceptance = location.protocol === "https:" && new Acceptance();

// The bar has no link, since leaving this page stops the camera.
document.title = `Table ${table} camera · winkeye`;
const bar = h("header", { class: "bar" }, h("h1", {}, `Table ${table} camera`));
// A new code for the same table differs only after the #.
addEventListener("hashchange", () => location.reload());

if (location.protocol === "https:") {
  const view = h("div", { class: "viewfinder" }, film.video, overlay);
  const side = h("aside", {}, panel("verdict", "Verdict", verdict), panel("this-phone", "This phone", advice));
  document.body.replaceChildren(bar, alarms, h("main", { class: "setup" }, view, side));
  fill(verdict, hint("Allow this page to use the camera."));
  addEventListener("click", stayAwake);
  keepSending();
} else {
  document.body.replaceChildren(bar, h("main", { class: "setup before-warning" }, beforeTheWarning()));
}

function beforeTheWarning() {
  return panel(
    "warning",
    "One warning first",
    h("p", {}, "Your browser is about to say that the connection isn’t private. That is expected."),
    hint(
      "Browsers lend their camera only to encrypted pages, and nobody on the internet can vouch for the laptop in this hall. The pictures go to that laptop and nowhere else.",
    ),
    h("p", {}, "To go on, tap:"),
    h(
      "ul",
      { class: "checks" },
      STEPS.map(([browser, taps]) => h("li", {}, h("span", {}, h("b", {}, browser), taps))),
    ),
    h("p", {}, "Then allow the page to use the camera."),
    link(`/tables/${table}/phone/secure${location.hash}`, "Go on to the camera", { class: "button primary" }),
  );
}

async function keepSending() {
  const began = performance.now();
  let gap = FRAME_EVERY_MS;
  try {
    if (!document.hidden) await sendOne();
  } catch (error) {
    if (error instanceof Cancelled) return stop();
    gap = RETRY_MS;
    const isUnanswered = error instanceof Unanswered;
    const trouble = isUnanswered ? acceptance.whenUnanswered() : error.message;
    show({ trouble, checks: [], status: "Nothing is being sent." }, isUnanswered);
  }
  setTimeout(keepSending, began + gap - performance.now());
}

async function sendOne() {
  await film.open(SIZES[size]);
  await stayAwake();
  const takenAt = performance.now();
  const jpeg = await film.jpeg(sender.quality);
  const aim = jpeg && (await sender.send(jpeg, takenAt));
  if (aim) {
    sentAt = takenAt;
    show(aim);
    await followFocus(aim.sees_mat, takenAt);
  } else if (takenAt - (sentAt ??= takenAt) > STALLED_MS) {
    throw new Error("The camera has stopped. Close other apps that use it, or reload this page.");
  }
}

async function followFocus(sees, now) {
  if (sees !== seesMat) [seesMat, seesMatSince] = [sees, now];
  if (now - seesMatSince > (sees ? HOLD_AFTER_MS : LET_GO_AFTER_MS)) await film.holdFocus(sees);
}

function focusAgain() {
  seesMatSince = performance.now();
  film.holdFocus(false);
}

/** A lock is lost whenever the page is hidden, and Safari may want a tap before it gives one. */
async function stayAwake() {
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function show(aim, mayNeedReload = false) {
  const { videoWidth: width, videoHeight: height } = film.video;
  set(overlay, { viewBox: `0 0 ${width} ${height}` });
  set(outline, { points: aim.sees_mat ? aim.outline?.join(" ") : null, transform: film.turning.inverse() });
  const isLarge = width * height > SIZES.smaller[0] * SIZES.smaller[1];
  const slow = `Pictures are going slowly. Move the router nearer${isLarge ? ", or send smaller ones" : ""}.`;
  const sleepy = navigator.wakeLock
    ? "Tap this page, so that the screen stays on."
    : "This browser can’t keep the screen on. Turn off auto-lock in the phone’s settings.";
  fill(
    alarms,
    [aim.trouble ?? (sender.isSlow && slow), !wakeLock && sleepy].filter(Boolean).map(alarm),
    mayNeedReload && button("Reload this page", () => location.reload()),
  );
  const lenses = film.lenses.map(({ deviceId, label }, n) => [deviceId, label || `Camera ${n + 1}`]);
  const forewarning = acceptance.forewarning();
  fill(verdict, verdictOn(aim));
  fill(
    advice,
    width > 0 && h("p", {}, `Filming at ${width} × ${height}.`),
    hint("Fix it above the pot with all four corners in view. Plug it in, and leave this page on the screen."),
    forewarning && hint(forewarning),
    lenses.length > 1 && menu("Lens", { onchange: ({ target }) => film.useLens(target.value) }, lenses, film.lens),
    lenses.length > 1 && hint("If the mat’s edges look bent, choose another lens."),
    film.isHeld && button("Focus again", focusAgain),
    isLarge && button("Send smaller pictures", () => resize("smaller")),
    size === "smaller" && button("Send the sharpest pictures", () => resize("sharpest")),
  );
}

function resize(chosen) {
  localStorage.setItem("winkeye-size", (size = chosen));
}

function stop() {
  film.close();
  removeEventListener("click", stayAwake);
  wakeLock?.release();
  fill(alarms, alarm("This link has been cancelled, or is cut short. Scan the code in the table’s set-up again."));
  document.body.replaceChildren(bar, alarms);
}
