// The desk's state, and the requests that change it. Each of them is answered with the new state.

import { Refusal, send } from "../lib/server.js";

const EVERY_MS = 1000;
const RESTORING_MS = 300_000;

export const desk = { state: null, failure: null, onchange() {} };

let [asked, shown] = [0, 0];

/** A change's reply is newer than any look that was already on its way. */
export function show(state, number = ++asked) {
  if (number < shown) return state;
  [shown, desk.state, desk.failure] = [number, state, null];
  desk.onchange();
  return state;
}

export async function keepLooking() {
  const number = ++asked;
  try {
    show(await send("GET", "/api/desk"), number);
  } catch (error) {
    desk.failure = error;
    desk.onchange();
  }
  setTimeout(keepLooking, EVERY_MS);
}

export const change = async (method, path, body) => show(await send(method, `/api/desk${path}`, body));

/** `fetch` can't say how much of a file has gone, which `bar` shows. */
export function upload(path, query, file, bar, cancelled) {
  const request = new XMLHttpRequest();
  request.open("POST", `/api/desk${path}?${new URLSearchParams(query)}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = total ? loaded / total : 1);
  request.upload.onload = () => setTimeout(() => request.abort(), RESTORING_MS);
  cancelled?.addEventListener("abort", () => request.abort());
  [bar.hidden, bar.value] = [false, 0];
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      bar.hidden = true;
      if (request.status === 200) return resolve(request.response);
      const lost = {
        code: "offline",
        message: "The file didn’t arrive. Check that winkeye is running, and try again.",
      };
      const { code, message } = request.response?.error ?? lost;
      reject(new Refusal(code, message));
    };
    request.send(file);
  });
}
