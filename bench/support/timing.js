/** Gives `{ ms, value }`. */
export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** By nearest rank, so the answer is always a value that was measured. */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

const WARM_UP_SHARE = 0.1;

/** Times one call per input, one at a time. The first tenth warms up and is not counted. */
export async function latency(inputs, call) {
  const times = [];
  for (const input of inputs) times.push((await timed(() => call(input))).ms);
  const counted = times.slice(Math.floor(times.length * WARM_UP_SHARE));
  return { median: percentile(counted, 0.5), p95: percentile(counted, 0.95), samples: counted.length };
}
