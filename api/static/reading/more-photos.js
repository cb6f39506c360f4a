// @ts-check
// Adding a photo to those that have been read, so that all are read as one.

export const ADD_A_PHOTO = "Add a photo from over the pot";
export const HOW_TO_ADD = "Move nothing first. A close view from straight above shows what is in the pot and the piles.";

const MOST_PHOTOS = 4;

/**
 * @param {{whole_mat: boolean, certain: boolean, score_certain: boolean}} reading
 * @param {number} count Of the photos that it was read from.
 */
export const wantsAPhoto = ({ whole_mat, certain, score_certain }, count) =>
  whole_mat && !certain && !score_certain && count < MOST_PHOTOS;

/**
 * A copy, so that a photo which is refused isn't sent again with the next.
 * @param {FormData} form
 * @param {...File} photos
 */
export function withPhotos(form, ...photos) {
  const copy = new FormData();
  for (const [name, value] of form) copy.append(name, value);
  for (const photo of photos) copy.append("photo", photo);
  return copy;
}
