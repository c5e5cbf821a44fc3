// The page's controller: it submits a file as a job, and loads the job's previews and downloads.

import { Client } from "./client.js";
import { $, saveBlob } from "./dom.js";
import { listenForFiles } from "./files.js";
import { resetHiddenClasses, showSummary } from "./legend.js";
import * as forms from "./options.js";
import { isTaskRunning, promptForApiKey, runTask } from "./overlays.js";
import { parseMessage, parsePreview } from "./preview.js";
import { Workspace } from "./workspace.js";

const CORRECTABLE_ERROR_CODES = ["ambiguous_input", "invalid_option", "no_model_fits"]; // by a labelling option

const client = new Client(promptForApiKey);
const workspace = new Workspace(() => isTaskRunning() || runTask("The point details and the terrain did not load", loadDetails));
const outputFields = $("output-options").elements;
let optionsPromise; // resolves when the forms have been populated
let labellingPromise; // of the latest labelling task
let formFile; // the file to which "Label again" applies
let job; // the displayed job: its `id`, `file`, `options`, `cloud`, and the `previewOptions` of that cloud

function loadOptions() {
  return (optionsPromise ??= (async () => {
    try {
      const cards = await client.sendRequest("GET", "models");
      forms.populateOptions(await client.sendRequest("GET", "openapi.json"), cards);
    } catch (error) {
      optionsPromise = undefined; // so that the next task retries
      throw error;
    }
  })());
}

/** Label `file` and display it. Until that has succeeded, the displayed job remains. */
async function labelFile(file, options, task) {
  await loadOptions();
  const isSameFile = file === job?.file;
  const previewOptions = isSameFile ? forms.getPreviewOptions() : {};
  let id, cloud;
  try {
    id = await client.runJob(file, options, task);
    cloud = await fetchPreview(id, previewOptions, task);
  } catch (error) {
    if (id) client.deleteJob(id);
    const isCorrectable = !job || CORRECTABLE_ERROR_CODES.includes(error.code);
    if (!task.signal.aborted && !isSameFile && isCorrectable) showLabellingForm(file, options);
    throw error;
  }
  if (job) client.deleteJob(job.id);
  job = { id, file, options };
  if (!isSameFile) {
    resetHiddenClasses();
    $("output-options").reset();
  }
  if (!previewOptions.output) forms.showOutputs(file.name, cloud, downloadOutput);
  showLabellingForm(file, options, cloud.summary.assumed);
  await showPreview(cloud, previewOptions, isSameFile, task);
}

function showLabellingForm(file, options, assumed) {
  formFile = file;
  forms.showLabellingOptions(file.name, options, assumed);
}

/** The preview for the default options is stored with the job. Any other is computed on request. */
async function fetchPreview(id, previewOptions, task) {
  const route = Object.keys(previewOptions).length ? "preview" : "view";
  const blob = await client.fetchBlob(`jobs/${id}/${route}`, previewOptions, "Loading the preview", task);
  const buffer = await blob.arrayBuffer();
  task.signal.throwIfAborted();
  return parsePreview(buffer);
}

async function showPreview(cloud, previewOptions, isSameFile, task) {
  Object.assign(job, { cloud, previewOptions });
  showSummary(job.file.name, cloud);
  workspace.setCloud(cloud, isSameFile);
  if (workspace.lacksDetails) await loadDetails(task);
}

async function loadDetails(task) {
  const blob = await client.fetchBlob(`jobs/${job.id}/details`, job.previewOptions, "Computing heights", task);
  const buffer = await blob.arrayBuffer();
  task.signal.throwIfAborted();
  workspace.setDetails(parseMessage(buffer));
}

/** Make the display match the output form. */
async function applyOutputOptions(task) {
  const previewOptions = forms.getPreviewOptions();
  if (JSON.stringify(previewOptions) === JSON.stringify(job.previewOptions)) return;
  await showPreview(await fetchPreview(job.id, previewOptions, task), previewOptions, true, task);
}

function downloadOutput(output) {
  const filename = forms.getDownloadFilename(job.file.name, output);
  runTask(`${filename} was not downloaded`, async (task) => {
    const query = forms.getDownloadOptions(output);
    await applyOutputOptions(task);
    saveBlob(await client.fetchBlob(`jobs/${job.id}/result`, query, `Downloading ${filename}`, task), filename);
  });
}

/** Like `runTask`, but disables the controls that would abort the labelling by starting a task for the displayed job. */
async function runLabellingTask(errorTitle, run) {
  const promise = (labellingPromise = runTask(errorTitle, run));
  $("output-options").inert = $("classify-anew").inert = true;
  await promise;
  if (promise === labellingPromise) $("output-options").inert = $("classify-anew").inert = false;
}

function startLabelling(file, options) {
  runLabellingTask(`${file.name} was not labelled`, (task) => labelFile(file, options, task));
}

async function labelSample(scene, task) {
  const blob = await client.fetchBlob(`samples/${scene}`, {}, "Generating a scene", task);
  await labelFile(new File([blob], `${scene}.laz`), {}, task);
}

listenForFiles((file) => startLabelling(file, {}));
for (const button of $("samples").querySelectorAll("button")) {
  button.onclick = () => runLabellingTask("The sample was not labelled", (task) => labelSample(button.value, task));
}
$("options").onsubmit = () => startLabelling(formFile, forms.getLabellingOptions());
$("output-options").onchange = () => runTask("The output options were not applied", applyOutputOptions);
$("classify-anew").onclick = () => {
  outputFields.keep.value = "none";
  outputFields.keep.closest("details").open = true;
  $("output-options").onchange();
};
$("download").onclick = () => downloadOutput(job.cloud.outputs.find(({ name }) => name === outputFields.output.value));
addEventListener("submit", (event) => event.preventDefault());
addEventListener("pagehide", (event) => event.persisted || client.deleteAllJobs());

runTask("The viewer cannot start", loadOptions);
