// Helpers for the page's elements. Strings from the server or from a file are only ever inserted as text, never as HTML.

export const $ = (id) => document.getElementById(id);
export const formatNumber = (value) => value.toLocaleString("en");

export function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Set the content of `element` to `message`, rendering text in backticks as code. Returns `element`. */
export function setMessage(element, message) {
  const parts = message.split(/`([^`]+)`/);
  element.replaceChildren(...parts.map((part, index) => (index % 2 ? createElement("code", { textContent: part }) : part)));
  return element;
}

export function saveBlob(blob, filename) {
  const href = URL.createObjectURL(blob);
  createElement("a", { href, download: filename }).click();
  URL.revokeObjectURL(href);
}
