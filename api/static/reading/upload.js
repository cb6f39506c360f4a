// Sending a photo to be read, and asking for the mat's corners when none is found in it.

import { ask, hint } from "../lib/forms.js";
import { photoForm, post } from "../lib/server.js";
import { CornerPicker } from "./corners.js";
import { blobOf } from "./photo.js";
import { alarm } from "../parts/status.js";

/**
 * `read(form, cancelled)` posts the photo. If it needs the corners, a dialog takes over and calls `read` again.
 * The options are the `mat`'s size, a signal that it is `cancelled`, and the dialog's `title` and `warning`.
 */
export async function sendPhoto(file, read, options = {}) {
  try {
    await read(photoForm(file, null, options.mat), options.cancelled);
  } catch (error) {
    if (error.code !== "no_mat") throw error;
    await askForCorners(file, read, { ...options, title: "No mat was found" });
  }
}

export async function askForCorners(file, read, { mat, cancelled, title = "Mark the mat’s corners", warning }) {
  const photo = await post("/api/score/upright", photoForm(file), cancelled);
  const picker = new CornerPicker();
  picker.showPicture(URL.createObjectURL(blobOf(photo.jpeg)), photo.width_px, photo.height_px);
  ask({
    title,
    fields: [
      warning && alarm(warning),
      hint(
        "Tap the mat’s four corners in any order, then drag any that is off. If one is out of the picture, take another photo.",
      ),
      picker.element,
    ],
    verb: "Read the mat",
    submit(_, closed) {
      if (picker.corners.length < 4)
        throw new Error(`Only ${picker.corners.length} of the 4 corners are marked. Tap the others.`);
      return read(photoForm(file, picker.corners, mat), closed);
    },
  });
}
