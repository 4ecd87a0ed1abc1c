// Loaded with --require. Every `setTimeout` then runs CLOCK_SPEED times as fast, in libraries and in Node's `fetch` too.
const realSetTimeout = globalThis.setTimeout;
globalThis.setTimeout = (callback, ms = 0, ...args) =>
  realSetTimeout(callback, ms / Number(process.env.CLOCK_SPEED), ...args);
