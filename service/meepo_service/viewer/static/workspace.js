// The area that displays a result. It connects the renderer, the display settings, the selected point and the section.

import { Camera } from "./camera.js";
import { $ } from "./dom.js";
import { getDisplaySettings, showLegend } from "./legend.js";
import { showError } from "./overlays.js";
import { showPoint } from "./point.js";
import { getPosition } from "./preview.js";
import { CloudRenderer } from "./renderer.js";
import { chooseSectionWidth, pickSectionPoint, showSection } from "./section.js";

const MAX_CLICK_MOVEMENT_PIXELS = 5;
const MAX_TERRAIN_DISTANCE_METRES = 0.2; // of the points that can be selected on the hillshade

export class Workspace {
  #camera = new Camera($("canvas"));
  #renderer;
  #requestDetails;
  #cloud;
  #details; // of #cloud, once they have been loaded
  #selectedIndex;
  #sectionLine; // undefined, or 0 to 2 positions; the user is drawing it while there are fewer than 2

  /** `requestDetails()` starts to load the cloud's details, and passes them to `setDetails`. */
  constructor(requestDetails) {
    this.#requestDetails = requestDetails;
    this.#camera.addChangeListener(() => this.#moveMarkers());
    listenForSelection($("canvas"), (pixel) => this.#selectPixel(pixel));
    listenForSelection($("section-plot"), (pixel) => this.#selectPoint(pickSectionPoint(pixel)));
    new ResizeObserver(() => this.#cloud && this.#updateTools()).observe($("section-plot"));
    $("legend").oninput = $("display").oninput = $("section-width").oninput = () => this.#updateDisplay();
    $("display").elements.mode.onchange = () => this.#changeMode();
    $("reset-view").onclick = () => this.#camera.frameCloud(this.#cloud);
    $("draw-section").onclick = () => this.#setSectionLine(this.#isDrawing ? undefined : []);
    $("close-section").onclick = () => this.#setSectionLine(undefined);
  }

  /** Display `cloud`. The camera, the point and the section remain if it has the same points as the previous one. */
  setCloud(cloud, isSameFile) {
    const getFrame = ({ origin, step, count }) => `${[origin, step, count]}`;
    const hasSamePoints = isSameFile && getFrame(cloud) === getFrame(this.#cloud);
    $("workspace").hidden = false;
    this.#cloud = cloud;
    this.#details = undefined;
    if (!hasSamePoints) {
      this.#selectedIndex = undefined;
      this.#setSectionLine(undefined);
      $("section-width").value = chooseSectionWidth(cloud);
      this.#camera.frameCloud(cloud);
    }
    try {
      this.#renderer ??= new CloudRenderer($("canvas"), this.#camera);
    } catch {
      showError("The cloud cannot be drawn", "This browser has no WebGL 2. You can still download the labelled file.");
    }
    showLegend(cloud);
    this.#updateDisplay();
  }

  /** True if the display needs details that have not been loaded. */
  get lacksDetails() {
    return !this.#details && (this.#selectedIndex !== undefined || this.#showsTerrain);
  }

  setDetails(details) {
    this.#details = details;
    this.#updateDisplay();
  }

  get #isDrawing() {
    return this.#sectionLine?.length < 2;
  }

  get #showsTerrain() {
    return getDisplaySettings(this.#cloud).colourMode === "terrain";
  }

  #changeMode() {
    showLegend(this.#cloud);
    if (this.lacksDetails) this.#requestDetails();
  }

  #updateDisplay() {
    if (this.#showsTerrain && this.#details?.terrainError) {
      $("display").elements.mode.value = "written";
      showError("There is no terrain", this.#details.terrainError);
    }
    const settings = getDisplaySettings(this.#cloud);
    if (this.#showsTerrain && !this.#details) settings.colourMode = "class";
    this.#renderer?.showCloud(this.#cloud, settings, this.#details);
    this.#updateTools();
  }

  #updateTools() {
    showPoint(this.#cloud, this.#details, this.#selectedIndex);
    $("draw-section").ariaPressed = this.#isDrawing;
    $("section").hidden = this.#sectionLine?.length !== 2;
    if (!$("section").hidden) {
      showSection(this.#cloud, getDisplaySettings(this.#cloud), this.#sectionLine, $("section-width").value, this.#selectedIndex);
    }
    this.#moveMarkers();
  }

  #selectPixel(pixel) {
    const { layer, classVisibility } = getDisplaySettings(this.#cloud);
    const { positions, [layer]: classIndices } = this.#cloud.arrays;
    const heights = this.#showsTerrain && this.#details?.arrays.heights;
    const isVisible = (index) => (heights ? Math.abs(heights[index]) < MAX_TERRAIN_DISTANCE_METRES : classVisibility[classIndices[index]]);
    const index = this.#camera.pickPoint(positions, pixel, isVisible);
    if (!this.#isDrawing) return this.#selectPoint(index);
    const position = index === undefined ? this.#camera.intersectPlane(pixel, this.#cloud.median[2]) : getPosition(this.#cloud, index);
    const isAtStart = this.#sectionLine.some(([x, y]) => x === position?.[0] && y === position?.[1]);
    if (position && !isAtStart) this.#setSectionLine([...this.#sectionLine, position]);
  }

  #selectPoint(index) {
    this.#selectedIndex = index;
    this.#updateTools();
    if (this.lacksDetails) this.#requestDetails();
  }

  #setSectionLine(positions) {
    this.#sectionLine = positions;
    this.#updateTools();
  }

  #moveMarkers() {
    const selectedPosition = this.#selectedIndex === undefined ? undefined : getPosition(this.#cloud, this.#selectedIndex);
    const [point, start, end] = [selectedPosition, ...(this.#sectionLine ?? [])].map(
      (position) => position && this.#camera.projectPosition(position),
    );
    moveMarker("point-marker", point && { cx: point[0], cy: point[1] });
    moveMarker("section-start", start && { x: start[0] - 5, y: start[1] - 6 });
    moveMarker("section-end", end && { x: end[0] - 5, y: end[1] - 6 });
    moveMarker("section-line", start && end && { x1: start[0], y1: start[1], x2: end[0], y2: end[1] });
  }
}

/** Call `onSelect([x, y])` for a click or a tap that is not a drag, and for the Enter key with the centre of `canvas`. */
function listenForSelection(canvas, onSelect) {
  let downEvent;
  canvas.addEventListener("pointerdown", (event) => (downEvent = event));
  canvas.addEventListener("click", ({ offsetX, offsetY, clientX, clientY }) => {
    if (Math.hypot(clientX - downEvent?.clientX, clientY - downEvent?.clientY) <= MAX_CLICK_MOVEMENT_PIXELS) onSelect([offsetX, offsetY]);
  });
  canvas.addEventListener("keydown", ({ key }) => key === "Enter" && onSelect([canvas.clientWidth / 2, canvas.clientHeight / 2]));
}

/** Set the `attributes` of an SVG element, or hide it if they are undefined. */
function moveMarker(id, attributes) {
  $(id).toggleAttribute("hidden", !attributes);
  for (const [name, value] of Object.entries(attributes ?? {})) $(id).setAttribute(name, value);
}
