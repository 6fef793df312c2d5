// Draws the surfels with WebGL, as discs tinted by their objects.

import { NEAREST, RECORD_BYTES } from "./cloud.js";
import { COLORS } from "./labels.js";

/** As many surfels as a computer without a graphics card draws smoothly. */
const ROUGH_COUNT = 60_000;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float radius;
layout(location = 3) in vec4 color;
layout(location = 4) in float object;
uniform mat3 axes;
uniform vec3 eye, palette[${COLORS.length}];
uniform vec2 lens;
uniform float pointScale, current;
flat out vec3 shade;
void main() {
  vec3 away = position - eye, seen = away * axes;
  bool isBehindSurface = color.a == 0.0 && dot(away, normal) > 0.0;
  gl_Position = isBehindSurface ? vec4(2, 2, 2, 1) : vec4(seen.xy * lens, seen.z - 2.0 * ${NEAREST}, seen.z);
  gl_PointSize = max(pointScale * radius / seen.z, 1.5);
  float tint = object == 0.0 ? 0.0 : object == current ? 0.7 : 0.45;
  shade = mix(color.rgb, palette[int(object) % ${COLORS.length}], tint);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
flat in vec3 shade;
out vec4 result;
void main() {
  if (length(gl_PointCoord - 0.5) > 0.55) discard;
  result = vec4(shade, 1);
}`;

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  for (const [type, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`WebGL failed: ${gl.getProgramInfoLog(program)}`);
  return program;
}

export class Painter {
  #gl;
  #program;
  #objects;
  #count;
  #roughStep;
  #numbers = new Uint8Array(0);
  /** What the canvas shows, so that it is not drawn twice. */
  #shown = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./cloud.js").Cloud} cloud
   */
  constructor(canvas, cloud) {
    const gl = canvas.getContext("webgl2", { antialias: false });
    if (!gl) throw new Error("This page needs WebGL 2, which this browser has turned off or lacks.");
    this.#gl = gl;
    this.#program = link(gl);
    this.#count = cloud.count;
    this.#roughStep = Math.ceil(cloud.count / ROUGH_COUNT);
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);

    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, cloud.bytes, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, RECORD_BYTES, 0);
    gl.vertexAttribPointer(1, 3, gl.FLOAT, false, RECORD_BYTES, 12);
    gl.vertexAttribPointer(2, 1, gl.FLOAT, false, RECORD_BYTES, 24);
    gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, RECORD_BYTES, 28);
    this.#objects = gl.createBuffer();
    this.setObjects(new Uint8Array(cloud.count));
    gl.vertexAttribPointer(4, 1, gl.UNSIGNED_BYTE, false, 1, 0);
    for (let location = 0; location <= 4; location++) gl.enableVertexAttribArray(location);

    const rough = new Uint32Array(Math.floor(cloud.count / this.#roughStep)).map(
      (_, i) => i * this.#roughStep,
    );
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, rough, gl.STATIC_DRAW);
    const channels = COLORS.flatMap((hex) =>
      [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255),
    );
    gl.uniform3fv(this.#uniform("palette"), channels);
  }

  /** @param {string} name */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }

  /** @param {Uint8Array} numbers by surfel */
  setObjects(numbers) {
    if (numbers.every((number, i) => number === this.#numbers[i])) return;
    this.#numbers = numbers.slice();
    this.#shown = "";
    const gl = this.#gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#objects);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
  }

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {number} current the object to stand out
   * @param {boolean} roughly draws a sample of larger discs
   */
  draw(camera, current, roughly) {
    const gl = this.#gl;
    const { canvas } = gl;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    const step = roughly ? this.#roughStep : 1;
    const wanted = [width, height, camera.eye, camera.forward, camera.right, current, step].join();
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix3fv(this.#uniform("axes"), false, [...camera.right, ...camera.down, ...camera.forward]);
    gl.uniform3fv(this.#uniform("eye"), camera.eye);
    gl.uniform2f(
      this.#uniform("lens"),
      (2 * camera.focal) / camera.width,
      (-2 * camera.focal) / camera.height,
    );
    gl.uniform1f(this.#uniform("current"), current);
    gl.uniform1f(this.#uniform("pointScale"), 2 * camera.focal * devicePixelRatio * step ** 0.4);
    if (step > 1) gl.drawElements(gl.POINTS, Math.floor(this.#count / step), gl.UNSIGNED_INT, 0);
    else gl.drawArrays(gl.POINTS, 0, this.#count);
  }

  /**
   * Milliseconds for one full drawing.
   * @param {import("./camera.js").Camera} camera
   * @param {number} current
   */
  time(camera, current) {
    const gl = this.#gl;
    const finish = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    this.draw(camera, current, true);
    finish();
    const start = performance.now();
    this.draw(camera, current, false);
    finish();
    return performance.now() - start;
  }
}
