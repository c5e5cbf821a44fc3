// Shows the OpenAPI document in Swagger UI, after a prompt for the API key if the server requires one.

const keyForm = document.getElementById("key-form");
const errorMessage = document.getElementById("error");

async function loadReference(key) {
  const response = await fetch("openapi.json", { headers: key ? { Authorization: `Bearer ${key}` } : {} });
  const body = await response.json();
  keyForm.hidden = response.status !== 401;
  errorMessage.textContent = response.ok || (response.status === 401 && !key) ? "" : body.detail;
  if (!response.ok) return;
  const ui = SwaggerUIBundle({
    spec: { ...body, servers: [{ url: new URL(".", location.href).href.replace(/\/$/, "") }] },
    dom_id: "#reference",
    validatorUrl: null,
    onComplete: () => key && ui.preauthorizeApiKey("key", key),
  });
}

function showError(error) {
  errorMessage.textContent = error.message;
}

keyForm.addEventListener("submit", (event) => {
  event.preventDefault();
  loadReference(keyForm.elements.key.value.trim()).catch(showError);
});
loadReference("").catch(showError);
