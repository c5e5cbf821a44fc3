// The camera, its mouse, touch and keyboard controls, and the conversion between positions and the canvas's CSS pixels.

import * as three from "./vendor/three.js";

const FIELD_OF_VIEW_DEGREES = 40;
const KEY_ROTATION_RADIANS = Math.PI / 24;
const KEY_PAN_PIXELS = 40;
const KEY_ZOOM_FACTOR = 0.8;
const ARROW_DIRECTIONS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PICK_RADIUS_PIXELS = 12;
const OCCLUSION_RADIUS_PIXELS = 3; // within it, the nearest point to the camera is picked

export const HALF_FIELD_TANGENT = Math.tan((FIELD_OF_VIEW_DEGREES * Math.PI) / 360);

export class Camera {
  perspective = new three.PerspectiveCamera(FIELD_OF_VIEW_DEGREES, 1, 1, 1e9);
  #canvas;
  #controls;
  #listeners = [];

  constructor(canvas) {
    this.#canvas = canvas;
    this.perspective.up.set(0, 0, 1);
    this.#controls = new three.OrbitControls(this.perspective, canvas);
    Object.assign(this.#controls, { zoomToCursor: true, screenSpacePanning: false, zoomSpeed: 2 });
    this.#controls.addEventListener("change", () => this.#update());
    canvas.addEventListener("keydown", (event) => this.#handleKey(event));
    new ResizeObserver(() => this.#update()).observe(canvas);
  }

  /** `listener` is called when the camera has moved or the canvas has been resized. */
  addChangeListener(listener) {
    this.#listeners.push(listener);
  }

  frameCloud({ lowerBound, median, upperBound, radius, scene }) {
    this.#update();
    const elevation = scene === "indoor" ? 1.6 : 0.65; // steep enough to see over a room's walls
    const direction = new three.Vector3(0.38, -0.66, elevation).normalize();
    const distance = (1.08 * radius) / HALF_FIELD_TANGENT / Math.min(this.perspective.aspect, 1);
    this.#controls.target.set((lowerBound[0] + upperBound[0]) / 2, (lowerBound[1] + upperBound[1]) / 2, median[2]);
    this.perspective.position.copy(this.#controls.target).addScaledVector(direction, distance);
    Object.assign(this.#controls, { minDistance: distance / 1000, maxDistance: 10 * distance });
    this.#controls.update();
  }

  /** Return the pixel [x, y] of `position`, or undefined if it is behind the camera. */
  projectPosition(position) {
    const { x, y, z } = new three.Vector3(...position).project(this.perspective);
    if (Math.abs(z) > 1) return undefined;
    return [((1 + x) / 2) * this.#canvas.clientWidth, ((1 - y) / 2) * this.#canvas.clientHeight];
  }

  /** Return the position at which the ray through `pixel` meets the horizontal plane at `z`, or undefined. */
  intersectPlane(pixel, z) {
    const origin = this.perspective.position;
    const direction = new three.Vector3(...this.#normalizePixel(pixel), 0).unproject(this.perspective).sub(origin);
    const distance = (z - origin.z) / direction.z;
    return distance > 0 && Number.isFinite(distance) ? direction.multiplyScalar(distance).add(origin).toArray() : undefined;
  }

  /** Return the index of the point at `pixel` among those for which `isVisible(index)` is true, or undefined. */
  pickPoint(positions, pixel, isVisible) {
    const { projectionMatrix, matrixWorldInverse, near } = this.perspective;
    const m = projectionMatrix.clone().multiply(matrixWorldInverse).elements; // column-major
    const [targetX, targetY] = this.#normalizePixel(pixel);
    const [halfWidth, halfHeight] = [this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2];
    let best = { squaredDistance: PICK_RADIUS_PIXELS ** 2, depth: Infinity };
    for (let index = 0; 3 * index < positions.length; index++) {
      const x = positions[3 * index];
      const y = positions[3 * index + 1];
      const z = positions[3 * index + 2];
      const depth = m[3] * x + m[7] * y + m[11] * z + m[15];
      const offsetX = ((m[0] * x + m[4] * y + m[8] * z + m[12]) / depth - targetX) * halfWidth;
      const offsetY = ((m[1] * x + m[5] * y + m[9] * z + m[13]) / depth - targetY) * halfHeight;
      const squaredDistance = Math.max(offsetX ** 2 + offsetY ** 2, OCCLUSION_RADIUS_PIXELS ** 2);
      const isBetter = squaredDistance < best.squaredDistance || (squaredDistance === best.squaredDistance && depth < best.depth);
      if (isBetter && depth > near && isVisible(index)) best = { index, squaredDistance, depth };
    }
    return best.index;
  }

  #normalizePixel([x, y]) {
    return [(2 * x) / this.#canvas.clientWidth - 1, 1 - (2 * y) / this.#canvas.clientHeight];
  }

  #update() {
    this.perspective.aspect = this.#canvas.clientWidth / this.#canvas.clientHeight || 1;
    this.perspective.near = this.#controls.getDistance() / 50;
    this.perspective.updateProjectionMatrix();
    this.perspective.updateMatrixWorld();
    for (const listener of this.#listeners) listener();
  }

  #handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return; // the browser's shortcuts
    const direction = ARROW_DIRECTIONS[event.key];
    if (direction && event.shiftKey) {
      this.#controls.pan(...direction.map((sign) => sign * KEY_PAN_PIXELS));
    } else if (direction) {
      this.#controls.rotateLeft(direction[0] * KEY_ROTATION_RADIANS);
      this.#controls.rotateUp(direction[1] * KEY_ROTATION_RADIANS);
    } else if (["+", "=", "-"].includes(event.key)) {
      this.#controls.dollyIn(event.key === "-" ? 1 / KEY_ZOOM_FACTOR : KEY_ZOOM_FACTOR);
    } else {
      return;
    }
    event.preventDefault();
  }
}
