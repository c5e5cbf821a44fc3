// The page's HTTP client. Every URL is relative, so the page works under any path prefix.

const API_KEY_ITEM = "meepo-api-key"; // in sessionStorage
const NO_RESPONSE_STATUS = 0;
const RETRYABLE_STATUSES = [502, 503]; // a proxy returns 502 while the server restarts
const NETWORK_ERROR_MESSAGE = "The server is unreachable or closed the connection.";

export class Client {
  #jobIds = new Set(); // submitted, and not yet deleted

  /** `promptForApiKey(wasRejected)` resolves to the API key that the user entered. */
  constructor(promptForApiKey) {
    this.promptForApiKey = promptForApiKey;
  }

  /**
   * Return the response body, as parsed JSON or, with `responseType: "blob"`, as a Blob. A 401 prompts for the API key.
   * If `onRetry(reason)` is given, the request is retried while the server is overloaded, and a GET also while it is
   * unreachable. An error from the server has the problem's `code`.
   */
  async sendRequest(method, route, { responseType = "json", onRetry, ...transferOptions } = {}) {
    for (;;) {
      const xhr = await sendOnce(method, route, transferOptions);
      if (xhr.status === NO_RESPONSE_STATUS) {
        if (transferOptions.body) await checkReadable(transferOptions.body);
        if (method !== "GET" || !onRetry) throw new Error(`${NETWORK_ERROR_MESSAGE} Check that it is running, and retry.`);
        onRetry(NETWORK_ERROR_MESSAGE);
        await sleep(1000);
        continue;
      }
      if (xhr.status < 300) return responseType === "json" ? JSON.parse(await xhr.response.text()) : xhr.response;
      if (xhr.status === 401) {
        sessionStorage.setItem(API_KEY_ITEM, await this.promptForApiKey(API_KEY_ITEM in sessionStorage));
      } else if (RETRYABLE_STATUSES.includes(xhr.status) && onRetry) {
        onRetry((await readProblem(xhr)).detail);
        await sleep(1000 * (Number(xhr.getResponseHeader("Retry-After")) || 1));
      } else {
        throw createProblemError(await readProblem(xhr));
      }
    }
  }

  /**
   * Submit `file`, and return the id of the finished job. A failed or aborted job is deleted.
   * `task` has an AbortSignal `signal`, and a function `showProgress(text, fraction)`.
   */
  async runJob(file, options, task) {
    await checkReadable(file);
    const query = new URLSearchParams({ ...options, view: true });
    const onUploadProgress = (fraction) => task.showProgress(`Uploading ${file.name}`, fraction);
    onUploadProgress();
    let job = await this.sendRequest("POST", `jobs?${query}`, { ...getRetryOptions(task), body: file, onUploadProgress });
    this.#jobIds.add(job.id);
    try {
      for (let pollCount = 1; !job.result; pollCount++) {
        if (job.error) throw createProblemError(job.error);
        task.showProgress(`Labelling ${file.name}`, job.progress || undefined);
        await sleep(Math.min(30 * pollCount, 250));
        job = await this.sendRequest("GET", `jobs/${job.id}`, getRetryOptions(task));
      }
      return job.id;
    } catch (error) {
      this.deleteJob(job.id);
      throw error;
    }
  }

  /** Return the body of `route` as a Blob, and report the progress to `task` under `progressText`. */
  fetchBlob(route, query, progressText, task) {
    const onDownloadProgress = (fraction) => task.showProgress(progressText, fraction);
    onDownloadProgress();
    const url = [route, `${new URLSearchParams(query)}`].filter(Boolean).join("?");
    return this.sendRequest("GET", url, { ...getRetryOptions(task), responseType: "blob", onDownloadProgress });
  }

  /** `keepalive` lets the request complete while the page unloads. A failure is ignored, since jobs expire. */
  deleteJob(id) {
    this.#jobIds.delete(id);
    fetch(`jobs/${id}`, { method: "DELETE", headers: getAuthHeaders(), keepalive: true }).catch(() => {});
  }

  deleteAllJobs() {
    for (const id of this.#jobIds) this.deleteJob(id);
  }
}

function getRetryOptions({ signal, showProgress }) {
  return { signal, onRetry: (reason) => showProgress(`Waiting. ${reason}`) };
}

/** Throw if `file` cannot be read. A browser would report that as a network error, or upload no bytes. */
async function checkReadable(file) {
  try {
    await (file.size ? file.slice(0, 1) : file).arrayBuffer();
  } catch {
    throw new Error("The file has been moved, changed or deleted since it was opened, or is not readable. Open it again.");
  }
}

/** Uses XMLHttpRequest, because `fetch` does not report upload progress. */
function sendOnce(method, route, { body, signal, onUploadProgress, onDownloadProgress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(method, route);
    xhr.responseType = "blob";
    for (const header of Object.entries(getAuthHeaders())) xhr.setRequestHeader(...header);
    if (body) xhr.setRequestHeader("Content-Type", "application/octet-stream");
    xhr.upload.onprogress = (event) => onUploadProgress?.(event.loaded / event.total);
    xhr.onprogress = (event) => onDownloadProgress?.(event.loaded / event.total);
    xhr.onload = xhr.onerror = () => resolve(xhr);
    xhr.onabort = () => reject(signal?.reason);
    signal?.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}

/** A header value is a byte string, so the key is encoded as UTF-8. */
function getAuthHeaders() {
  const apiKey = String.fromCharCode(...new TextEncoder().encode(sessionStorage.getItem(API_KEY_ITEM) ?? ""));
  return apiKey ? { Authorization: `Bearer ${apiKey}` } : {};
}

async function readProblem(xhr) {
  if (xhr.response.type === "application/problem+json") return JSON.parse(await xhr.response.text());
  return { detail: `Unexpected response ${xhr.status} ${xhr.statusText}. A proxy may have rejected the request.` };
}

function createProblemError({ detail, code }) {
  return Object.assign(new Error(detail), { code });
}

function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
