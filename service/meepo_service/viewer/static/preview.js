// Parses the messages that `packing.py` writes, and estimates the cloud's extent and point spacing.
// All lengths are in quantization steps.

const STATISTICS_POINT_COUNT = 1 << 15; // the points arrive shuffled, so a prefix is an unbiased sample
const ALIGNMENT_BYTES = 8;
const ARRAY_TYPES = { uint8: Uint8Array, uint16: Uint16Array, float32: Float32Array, float64: Float64Array };

/** Return the fields of a message's header, with `arrays` as typed arrays by name. */
export function parseMessage(buffer) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, ALIGNMENT_BYTES, headerLength)));
  const arrays = {};
  let offset = ALIGNMENT_BYTES + headerLength;
  for (const { name, type, length } of header.arrays) {
    offset = Math.ceil(offset / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
    arrays[name] = new ARRAY_TYPES[type](buffer, offset, length);
    offset += arrays[name].byteLength;
  }
  return { ...header, arrays };
}

export function parsePreview(buffer) {
  const message = parseMessage(buffer);
  const sample = message.arrays.positions.subarray(0, 3 * STATISTICS_POINT_COUNT);
  const sortedAxes = [0, 1, 2].map((axis) => sample.filter((_, index) => index % 3 === axis).sort());
  const [lowerBound, median, upperBound] = [0.01, 0.5, 0.99].map((fraction) =>
    sortedAxes.map((values) => getQuantile(values, fraction)),
  );
  const radius = Math.hypot(...upperBound.map((value, axis) => value - lowerBound[axis])) / 2 || 1;
  const spacing = estimateSpacing(sample, message.count, radius / 16);
  return { ...message, lowerBound, median, upperBound, radius, spacing };
}

/** Return [x, y, z] of the point at `index`. */
export function getPosition(cloud, index) {
  return [...cloud.arrays.positions.subarray(3 * index, 3 * index + 3)];
}

/** Convert a quantized `z` to metres. */
export function getElevation({ origin, step }, z) {
  return origin[2] + step * z;
}

/** Estimate the typical distance between adjacent points, assuming that the points in each grid cell are coplanar. */
function estimateSpacing(sample, pointCount, cellSize) {
  const countsByCell = new Map();
  for (let offset = 0; offset < sample.length; offset += 3) {
    const key = sample.slice(offset, offset + 3).map((value) => value / cellSize).join();
    countsByCell.set(key, (countsByCell.get(key) ?? 0) + 1);
  }
  const countsByPoint = Uint32Array.from([...countsByCell.values()].flatMap((count) => Array(count).fill(count))).sort();
  return cellSize / Math.sqrt((getQuantile(countsByPoint, 0.4) * pointCount) / countsByPoint.length);
}

function getQuantile(sortedValues, fraction) {
  return sortedValues[Math.floor(fraction * sortedValues.length)] ?? 0;
}
