// Just enough of a browser for the feeds. Time stands still, and each request waits until a test answers it.

const [intervals, timeouts] = [[], []];
const ignore = () => {};

export const browser = {
  seconds: 0,
  reloads: 0,
  requests: [],
  streams: [],

  /** Forgets every feed that has been made. */
  reset() {
    Object.assign(this, { seconds: 0, reloads: 0, requests: [], streams: [] });
    intervals.length = timeouts.length = 0;
  },

  /** Moves time on, and runs each timer that repeats or is due, once. */
  async wait(seconds) {
    this.seconds += seconds;
    const due = timeouts.filter(({ at }) => at <= this.seconds);
    timeouts.splice(0, timeouts.length, ...timeouts.filter((each) => !due.includes(each)));
    for (const work of [...intervals, ...due.map((each) => each.work)]) work();
    await settled();
  },

  /** Answers the oldest request. */
  async answer(body, { status = 200, headers } = {}) {
    await settled();
    const json = async () => (status === 200 ? body : Promise.reject(new SyntaxError()));
    this.requests.shift().resolve({ ok: status === 200, status, headers: new Headers(headers), json });
    await settled();
  },

  stream(state) {
    this.streams.at(-1).onmessage({ data: JSON.stringify(state) });
  },
};

const settled = () => new Promise((resolve) => setImmediate(resolve));

Object.assign(globalThis, {
  document: { hidden: false, addEventListener: ignore, documentElement: { hasAttribute: () => false } },
  location: { pathname: "/tables/1", reload: () => (browser.reloads += 1) },
  addEventListener: ignore,
  setInterval: (work) => intervals.push(work),
  setTimeout: (work, ms) => timeouts.push({ work, at: browser.seconds + ms / 1000 }),
  fetch: (url, options) => new Promise((resolve) => browser.requests.push({ url, ...options, resolve })),
  BroadcastChannel: class {
    postMessage = ignore;
  },
  EventSource: class {
    addEventListener = ignore;
    close = ignore;
    constructor() {
      browser.streams.push(this);
    }
  },
});
performance.now = Date.now = () => browser.seconds * 1000;
