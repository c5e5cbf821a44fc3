// Two passes: the points or the terrain are rendered off screen, then eye-dome lighting shades each pixel from the adjacent depths.

export const COLOUR_MODES = ["class", "confidence", "height", "colour"];
export const COLOUR_RAMP = [[68, 60, 160], [40, 130, 190], [50, 185, 150], [160, 215, 70], [255, 230, 70]];

export const POINT_SHADERS = {
  vertexShader: /* glsl */ `
    attribute float classIndex;
    attribute float confidence;
    attribute vec3 fileColour;
    uniform sampler2D palette; // one texel per class, transparent if the class is hidden
    uniform int colourMode;
    uniform vec2 heightRange;
    uniform float pointSize; // in pixels, at a depth of 1
    uniform vec2 pointSizeRange; // in pixels
    varying vec3 colour;

    vec3 sampleRamp(float fraction) {
      const vec3 stops[] = vec3[](${COLOUR_RAMP.map((stop) => `vec3(${stop})`)});
      float index = clamp(fraction, 0.0, 0.9999) * ${COLOUR_RAMP.length - 1}.0;
      return mix(stops[int(index)], stops[int(index) + 1], fract(index)) / 255.0;
    }

    void main() {
      vec4 classColour = texelFetch(palette, ivec2(classIndex, 0), 0);
      float height = (position.z - heightRange.x) / max(heightRange.y - heightRange.x, 1.0);
      colour = vec3[](classColour.rgb, sampleRamp(confidence), sampleRamp(height), fileColour)[colourMode];
      gl_Position = classColour.a > 0.0 ? projectionMatrix * modelViewMatrix * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
      gl_PointSize = clamp(pointSize / gl_Position.w, pointSizeRange.x, pointSizeRange.y);
    }`,
  fragmentShader: /* glsl */ `
    varying vec3 colour;

    void main() {
      if (length(gl_PointCoord - 0.5) > 0.55) discard;
      gl_FragColor = vec4(colour, 1.0);
    }`,
};

export const TERRAIN_SHADERS = {
  vertexShader: /* glsl */ `
    varying vec2 texCoord;

    void main() {
      texCoord = uv;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform sampler2D hillshade; // 0 outside the data
    varying vec2 texCoord;

    void main() {
      ivec2 size = textureSize(hillshade, 0);
      if (texelFetch(hillshade, min(ivec2(texCoord * vec2(size)), size - 1), 0).r == 0.0) discard;
      gl_FragColor = vec4(texture2D(hillshade, texCoord).rrr, 1.0);
    }`,
};

export const EYE_DOME_SHADERS = {
  vertexShader: /* glsl */ `
    varying vec2 texCoord;

    void main() {
      texCoord = uv;
      gl_Position = vec4(position.xy, 0.0, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform sampler2D colourTexture;
    uniform sampler2D depthTexture;
    uniform vec2 sampleRadius; // in texture coordinates
    uniform float strength;
    varying vec2 texCoord;

    // The logarithm of the distance, up to an additive constant, since the far plane is effectively at infinity.
    float getLogDepth(vec2 offset) {
      return -log2(max(1.0 - texture2D(depthTexture, texCoord + offset * sampleRadius).r, 1e-7));
    }

    void main() {
      vec4 adjacentDepths = vec4(getLogDepth(vec2(1, 0)), getLogDepth(vec2(-1, 0)), getLogDepth(vec2(0, 1)), getLogDepth(vec2(0, -1)));
      float occlusion = dot(clamp(getLogDepth(vec2(0)) - adjacentDepths, 0.0, 0.012), vec4(1));
      vec4 colour = texture2D(colourTexture, texCoord);
      gl_FragColor = vec4(colour.rgb * exp(-strength * occlusion), colour.a);
    }`,
};
