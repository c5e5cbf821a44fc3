// Renders the cloud with WebGL. It redraws only after a change, and draws fewer points while the camera moves on a slow GPU.

import { HALF_FIELD_TANGENT } from "./camera.js";
import { COLOUR_MODES, EYE_DOME_SHADERS, POINT_SHADERS, TERRAIN_SHADERS } from "./shaders.js";
import { createHillshadeTexture, createTerrainGeometry } from "./terrain.js";
import * as three from "./vendor/three.js";

const TARGET_FRAME_MILLISECONDS = 40; // while the camera moves
const MIN_POINT_BUDGET = 30_000; // per frame, while the camera moves
const INITIAL_POINT_BUDGET = 200_000; // so that the first frame appears quickly on a slow GPU
const IDLE_DELAY_MILLISECONDS = 200; // after the last change, before all points are drawn
const SHADING_STRENGTH = 24;

export class CloudRenderer {
  #renderer;
  #camera;
  #renderTarget = new three.WebGLRenderTarget(1, 1, { depthTexture: new three.DepthTexture(1, 1) });
  #points = new three.Points(
    undefined,
    createMaterial(POINT_SHADERS, ["palette", "colourMode", "heightRange", "pointSize", "pointSizeRange"]),
  );
  #terrain = new three.Mesh(undefined, createMaterial(TERRAIN_SHADERS, ["hillshade"]));
  #lightingPass = new three.FullScreenQuad(
    createMaterial(EYE_DOME_SHADERS, ["colourTexture", "depthTexture", "sampleRadius", "strength"]),
  );
  #cloud;
  #details; // the source of #terrain
  #displaySettings;
  #pointBudget = INITIAL_POINT_BUDGET;
  #frameRequestId;
  #idleTimerId;

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas, camera) {
    this.#renderer = new three.WebGLRenderer({ canvas, alpha: true });
    this.#points.frustumCulled = false;
    this.#terrain.material.side = three.DoubleSide;
    this.#camera = camera;
    camera.addChangeListener(() => this.#scheduleFrame());
    canvas.addEventListener("webglcontextrestored", () => this.#scheduleFrame());
  }

  /** `settings` is the return value of `getDisplaySettings`. The mode "terrain" draws `details` instead of the points. */
  showCloud(cloud, settings, details) {
    if (cloud !== this.#cloud || settings.layer !== this.#displaySettings.layer) this.#uploadPoints(cloud, settings.layer);
    if (settings.colourMode === "terrain" && details !== this.#details) this.#uploadTerrain(details);
    this.#cloud = cloud;
    this.#displaySettings = settings;
    const { classes, classVisibility } = settings;
    const texels = classes.flatMap(({ colour }, index) => [...parseHexColour(colour), classVisibility[index] ? 255 : 0]);
    const palette = new three.DataTexture(new Uint8Array(texels), classes.length, 1);
    palette.needsUpdate = true;
    this.#points.material.uniforms.palette.value?.dispose();
    const colourMode = COLOUR_MODES.indexOf(settings.colourMode);
    setUniforms(this.#points, { palette, colourMode, heightRange: [cloud.lowerBound[2], cloud.upperBound[2]] });
    this.#scheduleFrame();
  }

  #uploadPoints({ arrays }, layer) {
    this.#points.geometry.dispose();
    const geometry = (this.#points.geometry = new three.BufferGeometry());
    geometry.setAttribute("position", new three.BufferAttribute(arrays.positions, 3));
    geometry.setAttribute("classIndex", new three.BufferAttribute(arrays[layer], 1));
    if (arrays.confidence) geometry.setAttribute("confidence", new three.BufferAttribute(arrays.confidence, 1, true));
    if (arrays.colour) geometry.setAttribute("fileColour", new three.BufferAttribute(arrays.colour, 3, true));
  }

  #uploadTerrain(details) {
    this.#details = details;
    this.#terrain.geometry.dispose();
    this.#terrain.geometry = createTerrainGeometry(details);
    this.#terrain.material.uniforms.hillshade.value?.dispose();
    setUniforms(this.#terrain, { hillshade: createHillshadeTexture(details) });
  }

  #resizeToCanvas() {
    const canvas = this.#renderer.domElement;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.ceil(size * devicePixelRatio) || 1);
    if (width === this.#renderTarget.width && height === this.#renderTarget.height) return;
    this.#renderer.setSize(width, height, false);
    this.#renderTarget.setSize(width, height);
  }

  /** Draw a frame within the point budget, then adapt the budget to the time until the next animation frame. */
  #scheduleFrame() {
    if (!this.#displaySettings || this.#frameRequestId) return;
    clearTimeout(this.#idleTimerId);
    this.#frameRequestId = requestAnimationFrame(async () => {
      const pointCount = Math.min(this.#pointBudget, this.#cloud.count);
      const startTime = performance.now();
      this.#frameRequestId = undefined;
      this.#drawFrame(pointCount);
      const drawAllPoints = () => pointCount < this.#cloud.count && this.#drawFrame(this.#cloud.count);
      this.#idleTimerId = setTimeout(drawAllPoints, IDLE_DELAY_MILLISECONDS);
      await new Promise(requestAnimationFrame);
      const budgetFactor = Math.min(TARGET_FRAME_MILLISECONDS / (performance.now() - startTime), 1.5);
      this.#pointBudget = Math.max(MIN_POINT_BUDGET, Math.round(pointCount * budgetFactor));
    });
  }

  #drawFrame(pointCount) {
    this.#resizeToCanvas();
    const { width, height, texture, depthTexture } = this.#renderTarget;
    const { colourMode, sizeFactor, shading } = this.#displaySettings;
    const spacing = this.#cloud.spacing * Math.sqrt(this.#cloud.count / pointCount);
    this.#points.geometry.setDrawRange(0, pointCount);
    setUniforms(this.#points, {
      pointSize: (sizeFactor * spacing * height) / HALF_FIELD_TANGENT,
      pointSizeRange: [1.5, 14].map((size) => Math.max(1, size * devicePixelRatio * sizeFactor)),
    });
    setUniforms(this.#lightingPass, {
      colourTexture: texture,
      depthTexture,
      sampleRadius: [width, height].map((size) => Math.round(2 * devicePixelRatio) / size),
      strength: shading && colourMode !== "terrain" ? SHADING_STRENGTH : 0,
    });
    this.#renderer.setRenderTarget(this.#renderTarget);
    this.#renderer.render(colourMode === "terrain" ? this.#terrain : this.#points, this.#camera.perspective);
    this.#renderer.setRenderTarget(null);
    this.#lightingPass.render(this.#renderer);
  }
}

function createMaterial(shaders, uniformNames) {
  const uniforms = Object.fromEntries(uniformNames.map((name) => [name, { value: null }]));
  return new three.ShaderMaterial({ ...shaders, uniforms });
}

function setUniforms(object, values) {
  for (const [name, value] of Object.entries(values)) object.material.uniforms[name].value = value;
}

/** Convert "#rrggbb" to [red, green, blue]. */
function parseHexColour(colour) {
  return [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));
}
