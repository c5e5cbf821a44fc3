// The overlays above the cloud: the welcome text, the progress of the running task, its error, and the key prompt.

import { $, setMessage } from "./dom.js";

let abortController = new AbortController(); // of the running task
let progressIsActive = false;
let errorIsActive = false;
let apiKeyPromise; // pending while the server waits for a key

/** Show the active overlay with the highest priority. */
function updateOverlays() {
  const activeById = { error: errorIsActive, login: apiKeyPromise, status: progressIsActive, welcome: $("workspace").hidden };
  const visibleId = Object.keys(activeById).find((id) => activeById[id]);
  for (const id in activeById) $(id).hidden = id !== visibleId;
}

export function showError(title, detail) {
  $("error-title").textContent = title;
  setMessage($("error-detail"), detail);
  errorIsActive = true;
  updateOverlays();
}

/** Resolve to the key that the user enters. Concurrent requests share one prompt. */
export function promptForApiKey(wasRejected) {
  apiKeyPromise ??= new Promise((resolve) => {
    $("login").onsubmit = () => {
      apiKeyPromise = undefined;
      updateOverlays();
      resolve($("key").value.trim());
    };
  });
  $("key-rejected").hidden = !wasRejected;
  updateOverlays();
  $("key").select();
  return apiKeyPromise;
}

/**
 * Abort the running task, then call `run({ signal, showProgress })`. If it throws, show the error under `errorTitle`.
 * Without a finite `fraction`, `showProgress(text, fraction)` shows an indeterminate bar.
 */
export async function runTask(errorTitle, run) {
  cancelTask();
  const { signal } = (abortController = new AbortController());
  const showProgress = (text, fraction) => {
    if (signal.aborted) return;
    $("status-text").textContent = text;
    if (Number.isFinite(fraction)) $("progress").value = fraction;
    else $("progress").removeAttribute("value");
    progressIsActive = true;
    updateOverlays();
  };
  try {
    await run({ signal, showProgress });
  } catch (error) {
    if (!signal.aborted) showError(errorTitle, error.message);
  }
  if (!signal.aborted) progressIsActive = false;
  updateOverlays();
}

export function isTaskRunning() {
  return progressIsActive;
}

function cancelTask() {
  abortController.abort();
  progressIsActive = errorIsActive = false;
  updateOverlays();
}

$("cancel").onclick = cancelTask;
$("dismiss").onclick = () => {
  errorIsActive = false;
  updateOverlays();
};
