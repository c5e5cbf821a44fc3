// Converts the terrain in a details message to a mesh and its texture.

import * as three from "./vendor/three.js";

export function createTerrainGeometry({ meshShape: [rowCount, columnCount], arrays }) {
  const texCoords = [];
  const triangles = [];
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < columnCount; column++) {
      texCoords.push(column / (columnCount - 1), row / (rowCount - 1));
      const vertex = row * columnCount + column;
      const below = vertex - columnCount;
      if (row && column) triangles.push(below - 1, below, vertex, below - 1, vertex, vertex - 1);
    }
  }
  return new three.BufferGeometry()
    .setAttribute("position", new three.BufferAttribute(arrays.mesh, 3))
    .setAttribute("uv", new three.BufferAttribute(new Float32Array(texCoords), 2))
    .setIndex(triangles);
}

export function createHillshadeTexture({ hillshadeShape: [rowCount, columnCount], arrays }) {
  const texture = new three.DataTexture(arrays.hillshade, columnCount, rowCount, three.RedFormat);
  return Object.assign(texture, { magFilter: three.LinearFilter, minFilter: three.LinearFilter, needsUpdate: true });
}
