const SCALE_BYTES = 4;
const LARGEST = 127;

export interface Quantized {
  values: Int8Array;
  /** Multiplies the values to a vector of length 1, or is 0 for a vector with no direction. */
  scale: number;
}

/** Keeps the direction only: a little-endian float32 scale, then one signed byte for each dimension. */
export function packVector(vector: Float32Array): Uint8Array {
  const peak = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (vector.length === 0 || !Number.isFinite(peak)) {
    throw new RangeError('A vector must hold one or more finite numbers. Check the embedding model.');
  }
  const packed = new Uint8Array(SCALE_BYTES + vector.length);
  if (peak === 0) return packed;
  const values = new Int8Array(packed.buffer, SCALE_BYTES);
  let squares = 0;
  for (let at = 0; at < vector.length; at++) {
    values[at] = Math.round((vector[at] / peak) * LARGEST);
    squares += values[at] ** 2;
  }
  new DataView(packed.buffer).setFloat32(0, 1 / Math.sqrt(squares), true);
  return packed;
}

/** The values are a view of the bytes given. */
export function unpackVector({ buffer, byteOffset, length }: Uint8Array): Quantized {
  const scale = length > SCALE_BYTES ? new DataView(buffer, byteOffset).getFloat32(0, true) : NaN;
  if (!(scale >= 0 && scale <= 1)) {
    throw new Error('These bytes did not come from packVector(). Embed the memory again.');
  }
  return { values: new Int8Array(buffer, byteOffset + SCALE_BYTES, length - SCALE_BYTES), scale };
}

export function unitVector(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return vector.map((value) => (length > 0 && length < Infinity ? value / length : 0));
}
