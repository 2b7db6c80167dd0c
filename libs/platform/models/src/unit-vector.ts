/** Scales a vector to length 1. Undefined if it is empty, all zero, or holds anything but finite numbers. */
export function unitVector(values: readonly unknown[]): Float32Array | undefined {
  if (!values.every((value): value is number => typeof value === 'number')) return undefined;
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  if (!Number.isFinite(length) || length === 0) return undefined;
  return Float32Array.from(values, (value) => value / length);
}
