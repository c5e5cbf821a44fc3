// The table that describes the selected point.

import { $, createElement } from "./dom.js";

const LAYER_LABELS = { written: "Class", las: "LAS class", model: "Model's label", input: "File's class" };

/** Hides the table if `index` is undefined. The coordinates and the height are omitted until `details` has loaded. */
export function showPoint(cloud, details, index) {
  $("point").hidden = index === undefined;
  if (index === undefined) return;
  const rows = [];
  for (const [axis, decimalCount] of details?.decimals.entries() ?? []) {
    rows.push(["XYZ"[axis], details.arrays.coordinates[3 * index + axis].toFixed(decimalCount)]);
  }
  const height = details?.arrays.heights?.[index];
  if (Number.isFinite(height)) rows.push(["Above ground", `${(Math.round(100 * height) / 100).toFixed(2)} m`]);
  for (const [layer, label] of Object.entries(LAYER_LABELS)) {
    const labelClass = cloud.layers[layer]?.[cloud.arrays[layer][index]];
    if (labelClass) rows.push([label, `${labelClass.name} (${labelClass.id})`]);
  }
  if (cloud.arrays.confidence) rows.push(["Model's confidence", `${Math.round(cloud.arrays.confidence[index] / 2.55)}%`]);
  const cells = rows.flatMap((row) => ["dt", "dd"].map((tag, column) => createElement(tag, { textContent: row[column] })));
  $("point").replaceChildren(...cells);
}
