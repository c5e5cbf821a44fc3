// The result's summary and legend, and the display settings.

import { $, createElement, formatNumber, setMessage } from "./dom.js";
import { getElevation } from "./preview.js";
import { COLOUR_RAMP } from "./shaders.js";

const INITIALLY_HIDDEN_CLASSES = ["ceiling"]; // it would occlude the room
const LEGEND_TITLES = {
  written: "Classes in the download",
  las: "LAS classes in the download",
  model: "The model's labels",
  input: "The file's own classes",
  differences: "The file's class → the model's label",
};

const { mode, size, shading } = $("display").elements;
let hiddenClassNames = new Set();

export function resetHiddenClasses() {
  hiddenClassNames = new Set(INITIALLY_HIDDEN_CLASSES);
}

export function showSummary(filename, cloud) {
  const { points, model, license, warnings, kept, changed } = cloud.summary;
  $("result").hidden = false;
  $("filename").textContent = filename;
  $("summary").textContent = `${formatNumber(points)} points, labelled by ${model}`;
  $("license").textContent = `Model licence: ${license}`;
  $("warnings").replaceChildren(...warnings.map((warning) => setMessage(createElement("li"), warning)));
  const [keptCount, changedCount] = [kept, changed].map((counts) => Object.values(counts).reduce((sum, count) => sum + count, 0));
  const showsCounts = cloud.hasClassification && (keptCount > 0 || "input" in cloud.layers);
  $("kept").textContent = showsCounts ? `Input classes: ${formatNumber(keptCount)} points kept, ${formatNumber(changedCount)} changed.` : "";
  $("classify-anew").hidden = !(showsCounts && keptCount > 0);
  $("sample-size").textContent = cloud.count < points ? `Showing ${formatNumber(cloud.count)} of the points.` : "";
  const otherModes = { height: true, terrain: cloud.scene === "aerial" };
  for (const option of mode.options) option.hidden = option.disabled = !(cloud.arrays[option.value] || otherModes[option.value]);
  if (mode.selectedOptions[0].disabled) mode.value = "written";
}

/** `layer` divides the points into `classes`, also in a `colourMode` other than "class". */
export function getDisplaySettings(cloud) {
  const isLayer = mode.value in cloud.layers;
  const layer = isLayer ? mode.value : "written";
  const classes = cloud.layers[layer];
  return {
    layer,
    classes,
    classVisibility: classes.map(({ name }) => !hiddenClassNames.has(name)),
    colourMode: isLayer ? "class" : mode.value,
    sizeFactor: 2 ** size.value,
    shading: shading.checked,
  };
}

/** Show the classes of the selected layer, and the colour ramp if the colour mode is continuous. */
export function showLegend(cloud) {
  const { layer, classes, colourMode } = getDisplaySettings(cloud);
  $("legend-title").textContent = LEGEND_TITLES[layer];
  $("legend").replaceChildren(...classes.map((labelClass) => createLegendEntry(labelClass, cloud.summary.points)));
  const heights = [cloud.lowerBound, cloud.upperBound].map((bound) => `${getElevation(cloud, bound[2]).toFixed(1)} m`);
  const range = { confidence: ["0%", "100%"], height: heights }[colourMode];
  $("ramp").hidden = !range;
  $("ramp").style.setProperty("--ramp", `linear-gradient(to right, ${COLOUR_RAMP.map((stop) => `rgb(${stop})`)})`);
  [$("ramp-min").textContent, $("ramp-max").textContent] = range ?? [];
}

function createLegendEntry({ name, colour, count }, totalCount) {
  const checkbox = createElement("input", { type: "checkbox", checked: !hiddenClassNames.has(name) });
  checkbox.oninput = () => (checkbox.checked ? hiddenClassNames.delete(name) : hiddenClassNames.add(name));
  checkbox.style.accentColor = colour;
  const cells = [name, formatNumber(count), `${((100 * count) / totalCount).toFixed(1)}%`];
  const label = createElement("label", { title: "Hide or show" });
  label.append(checkbox, ...cells.map((textContent) => createElement("span", { textContent })));
  return label;
}
