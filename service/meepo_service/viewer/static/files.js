// The file picker and the drop target.

import { $ } from "./dom.js";
import { showError } from "./overlays.js";

/** Call `onOpen(file)` for each file that the user selects or drops. */
export function listenForFiles(onOpen) {
  const openFiles = ([file, ...otherFiles]) => {
    if (otherFiles.length) showError("Too many files", "Drop one file at a time. For multiple files, use `meepo segment`.");
    else if (file) onOpen(file);
  };
  const openDropped = ({ items, files }) => {
    const directory = [...items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
    if (directory) showError(`${directory.name} is a folder`, "Drop one file. For a whole folder, use `meepo segment`.");
    else openFiles(files);
  };
  $("open").onclick = $("welcome").onclick = () => $("picker").click();
  $("picker").onchange = ({ target }) => {
    openFiles(target.files);
    target.value = ""; // so that selecting the same file again fires a change event
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") openDropped(event.dataTransfer);
    });
  }
}
