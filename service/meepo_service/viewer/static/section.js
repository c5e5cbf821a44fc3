// The cross-section: the points near a vertical plane, plotted by distance along a line and by elevation, in metres.

import { $, formatNumber } from "./dom.js";
import { getElevation } from "./preview.js";

const MARGIN_PIXELS = { left: 52, right: 12, top: 8, bottom: 22 };
const MIN_TICK_SPACING_PIXELS = { distance: 70, elevation: 28 };
const MAX_EXAGGERATION = 10;
const MAX_PLOTTED_POINTS = 100_000;
const PICK_RADIUS_PIXELS = 8;

let markers = []; // the `index` and the pixel `x`, `y` of each plotted point

/** Return a width in metres for which the section's points form continuous lines. */
export function chooseSectionWidth({ spacing, step }) {
  return Number((4 * spacing * step).toPrecision(1)) || 1;
}

/** Plot the visible points within `widthMetres / 2` of the line from `start` to `end`, which are quantized positions. */
export function showSection(cloud, settings, [start, end], widthMetres, selectedIndex) {
  const length = cloud.step * Math.hypot(end[0] - start[0], end[1] - start[1]);
  const points = selectPoints(cloud, settings, start, end, widthMetres);
  const canvas = $("section-plot");
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((size) => size * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const axes = fitAxes(points, length, canvas.clientWidth, canvas.clientHeight);
  if (points.length) drawGrid(context, axes);
  markers = points.slice(0, MAX_PLOTTED_POINTS).map(({ index, distance, elevation }) => ({
    index,
    x: axes.getX(distance),
    y: axes.getY(elevation),
  }));
  const size = 2.5 * settings.sizeFactor;
  for (const { index, x, y } of markers) {
    context.fillStyle = settings.classes[cloud.arrays[settings.layer][index]].colour;
    context.fillRect(x - size / 2, y - size / 2, size, size);
  }
  const selected = markers.find(({ index }) => index === selectedIndex);
  context.strokeStyle = "#fff";
  if (selected) context.strokeRect(selected.x - 5, selected.y - 5, 10, 10);
  const scaleText = points.length && axes.exaggeration !== 1 ? `, vertical scale × ${axes.exaggeration}` : "";
  $("section-summary").textContent = `A to B: ${length.toFixed(1)} m, ${formatNumber(points.length)} points${scaleText}`;
}

/** Return the index of the point that is plotted nearest to the pixel, or undefined. */
export function pickSectionPoint([pixelX, pixelY]) {
  let best = { distance: PICK_RADIUS_PIXELS };
  for (const { index, x, y } of markers) {
    const distance = Math.hypot(x - pixelX, y - pixelY);
    if (distance < best.distance) best = { index, distance };
  }
  return best.index;
}

function selectPoints(cloud, { layer, classVisibility }, start, end, widthMetres) {
  const { positions, [layer]: classIndices } = cloud.arrays;
  const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
  const [directionX, directionY] = [0, 1].map((axis) => (end[axis] - start[axis]) / length);
  const halfWidth = widthMetres / 2 / cloud.step;
  const points = [];
  for (let index = 0; index < cloud.count; index++) {
    const x = positions[3 * index] - start[0];
    const y = positions[3 * index + 1] - start[1];
    const distance = x * directionX + y * directionY;
    const isInside = distance >= 0 && distance <= length && Math.abs(x * directionY - y * directionX) <= halfWidth;
    if (isInside && classVisibility[classIndices[index]]) {
      points.push({ index, distance: distance * cloud.step, elevation: getElevation(cloud, positions[3 * index + 2]) });
    }
  }
  return points;
}

/** Fit the points into the plot. Elevations are exaggerated by a whole factor if that fills it better, never compressed. */
function fitAxes(points, length, canvasWidth, canvasHeight) {
  const { left, right, top, bottom } = MARGIN_PIXELS;
  const [width, height] = [canvasWidth - left - right, canvasHeight - top - bottom];
  const minElevation = points.reduce((min, point) => Math.min(min, point.elevation), Infinity);
  const maxElevation = points.reduce((max, point) => Math.max(max, point.elevation), -Infinity);
  const maxScaleY = (0.95 * height) / (maxElevation - minElevation);
  const scaleX = Math.min(width / length, maxScaleY);
  const exaggeration = Math.min(Math.floor(maxScaleY / scaleX), MAX_EXAGGERATION);
  const scaleY = scaleX * exaggeration;
  const topElevation = (minElevation + maxElevation + height / scaleY) / 2;
  const startX = left + (width - length * scaleX) / 2;
  return {
    exaggeration,
    distanceTicks: listTicks(0, length, MIN_TICK_SPACING_PIXELS.distance / scaleX),
    elevationTicks: listTicks(topElevation - height / scaleY, topElevation, MIN_TICK_SPACING_PIXELS.elevation / scaleY),
    getX: (distance) => startX + distance * scaleX,
    getY: (elevation) => top + (topElevation - elevation) * scaleY,
    width,
    height,
  };
}

/** Return the multiples of a round interval of at least `minInterval` between `min` and `max`. */
function listTicks(min, max, minInterval) {
  const power = 10 ** Math.floor(Math.log10(minInterval));
  const interval = power * [1, 2, 5, 10].find((factor) => factor * power >= minInterval);
  const first = Math.ceil(min / interval);
  return Array.from({ length: Math.floor(max / interval) - first + 1 }, (_, index) => (first + index) * interval);
}

function drawGrid(context, { distanceTicks, elevationTicks, getX, getY, width, height }) {
  const { left, top } = MARGIN_PIXELS;
  context.fillStyle = "#39404b";
  for (const distance of distanceTicks) context.fillRect(getX(distance), top, 1, height);
  for (const elevation of elevationTicks) context.fillRect(left, getY(elevation), width, 1);
  Object.assign(context, { fillStyle: "#a5adb8", font: "11px system-ui", textBaseline: "middle", textAlign: "center" });
  for (const distance of distanceTicks) context.fillText(`${formatNumber(distance)} m`, getX(distance), top + height + 12);
  context.textAlign = "right";
  for (const elevation of elevationTicks) context.fillText(`${formatNumber(elevation)} m`, left - 6, getY(elevation));
}
