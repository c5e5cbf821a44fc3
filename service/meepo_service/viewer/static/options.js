// The two forms: the labelling options, which need a new job, and the output options, which apply to a finished one.

import { $, createElement } from "./dom.js";

const AUTOMATIC_LABEL = "automatic";
const labellingFields = $("options").elements;
const outputFields = $("output-options").elements;

/** Fill both forms with the choices, defaults and descriptions that OpenAPI gives for `POST /jobs`. */
export function populateOptions(openapi, cards) {
  for (const button of $("samples").querySelectorAll("button")) {
    button.hidden = !cards.some((card) => card.scene === button.value);
  }
  for (const { name, description, schema } of openapi.paths["/jobs"].post.parameters) {
    const field = labellingFields[name] ?? outputFields[name];
    if (!field || field === outputFields.output) continue;
    field.parentElement.title = description;
    const enumValues = (schema.anyOf ?? [schema]).flatMap((variant) => variant.enum ?? variant.const ?? []);
    const choices = (name === "model" ? cards.map((card) => card.name) : enumValues).map((value) => new Option(value, value));
    if (field.options) field.replaceChildren(new Option(AUTOMATIC_LABEL, ""), ...choices);
    else field.placeholder = schema.default ?? "";
    field.list?.replaceChildren(...choices);
  }
}

export function getLabellingOptions() {
  return omitEmpty(new FormData($("options")));
}

/** Show the labelling form for `filename`, with the given `options` and the values that the server `assumed`. */
export function showLabellingOptions(filename, options, assumed = {}) {
  $("options").hidden = $("label-again").hidden = false;
  $("options-filename").textContent = filename;
  for (const field of labellingFields) {
    const text = field.name in assumed ? `${assumed[field.name]} (assumed)` : AUTOMATIC_LABEL;
    if (field.options) field.options[0].text = text;
    else field.placeholder = text;
    field.value = options[field.name] ?? "";
  }
}

/** Return the output options that determine the legend, omitting those that have their default. */
export function getPreviewOptions() {
  const names = ["keep", "remap", "min_confidence", "vegetation_heights"];
  if (!outputFields.output.selectedOptions[0]?.defaultSelected) names.push("output");
  return omitEmpty(names.map((name) => [name, outputFields[name].value]));
}

/** Return the query for `output`, an entry of a preview's `outputs`. */
export function getDownloadOptions(output) {
  const options = { ...omitEmpty(new FormData($("output-options"))), output: output.name };
  if (output.isProduct || !output.allowsExtras) for (const name of ["confidence", "height"]) delete options[name];
  return options;
}

/** Reset the output form for a new file's preview. Each product gets a button that calls `onDownload(output)`. */
export function showOutputs(filename, { output: defaultName, outputs }, onDownload) {
  $("output-options").hidden = false;
  const createOption = ({ name, suffix }) =>
    new Option(suffix ?? `${splitFilename(filename)[1]} (as input)`, name, name === defaultName, name === defaultName);
  const createButton = (output) =>
    createElement("button", {
      type: "button",
      textContent: output.suffix.slice(1),
      title: `Download ${getDownloadFilename(filename, output)}`,
      onclick: () => onDownload(output),
    });
  outputFields.output.replaceChildren(...outputs.filter((output) => !output.isProduct).map(createOption));
  $("products").replaceChildren(...outputs.filter((output) => output.isProduct).map(createButton));
}

export function getDownloadFilename(filename, { suffix, isProduct }) {
  const [stem, inputSuffix] = splitFilename(filename);
  return isProduct ? stem + suffix : `${stem}-labelled${suffix ?? inputSuffix}`;
}

function splitFilename(filename) {
  const [, stem, suffix = ""] = filename.match(/^(.*?)((?:\.copc)?\.\w+)?$/s);
  return [stem, suffix];
}

function omitEmpty(entries) {
  return Object.fromEntries([...entries].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value));
}
