// Paints a picture from view/wire.py on a canvas. It has no imports, and knows nothing of Jupyter.
// Lengths are in points, from the top left of the page. A colour is four bytes: RGBA.

/**
 * @typedef {[offset: number, length: number]} Span An array in a layer's block of bytes.
 * @typedef {{faces: Span, edges: Span, width: number}} Look One colour for all, or one for each.
 * @typedef {Look & {kind: "markers", places: Span, outline: Span | null, size: number}} Markers
 * @typedef {Look & {kind: "paths", places: Span, lengths: number[], dashes: number[],
 *   cap: CanvasLineCap}} Paths
 * @typedef {{kind: "raster", corners: Span, columns: number, colours: Span, indices: Span | null,
 *   smooth: boolean}} Raster
 * @typedef {{kind: "text", words: string, place: [number, number], across: number, turn: number,
 *   size: number, weight: string, colour: Span, patch: Span | null, margin: number}} Words
 * @typedef {(Markers | Paths | Raster | Words) & {clip?: [number, number, number, number]}} Mark
 * @typedef {{marks: string, block: ArrayBufferView}} Layer `marks` is a Mark[], as JSON.
 * @typedef {Layer & {size: [number, number], paper: string}} Backdrop
 * @typedef {{floats: (span: Span) => Float32Array, bytes: (span: Span) => Uint8Array}} Arrays
 * @typedef {CanvasRenderingContext2D} Pen
 */

// The stills are set in DejaVu Sans. Verdana has nearly the same widths, and the rest are narrower.
// Chinese fonts are named, or an English page might get Japanese shapes. vector.py has this list too.
const FONTS = '"DejaVu Sans", Verdana, "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", sans-serif';
const SHEET = document.createElement("canvas"); // for each raster in turn: a new one is slow to make

/** Keeps a backdrop's pixels, and paints each frame over a copy of them. */
export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.under = document.createElement("canvas");
    this.scale = 1;
  }

  /** @param {Backdrop} backdrop @param {number} pixels The width to paint at. */
  prepare(backdrop, pixels) {
    const [width, height] = backdrop.size;
    this.scale = pixels / width;
    for (const canvas of [this.canvas, this.under]) {
      canvas.width = pixels;
      canvas.height = Math.round(height * this.scale);
    }
    const pen = penOf(this.under);
    pen.fillStyle = backdrop.paper;
    pen.fillRect(0, 0, this.under.width, this.under.height);
    paintLayer(pen, backdrop, this.scale);
  }

  /** @param {Layer} frame */
  paint(frame) {
    const pen = penOf(this.canvas);
    pen.drawImage(this.under, 0, 0);
    paintLayer(pen, frame, this.scale);
  }
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/** @param {Pen} pen @param {Layer} layer @param {number} scale Pixels to the point. */
function paintLayer(pen, layer, scale) {
  const { buffer, byteOffset, byteLength } = layer.block;
  const block = buffer.slice(byteOffset, byteOffset + byteLength); // so that floats are aligned
  /** @type {Arrays} */
  const arrays = {
    floats: (span) => new Float32Array(block, ...span),
    bytes: (span) => new Uint8Array(block, ...span),
  };
  for (const mark of /** @type {Mark[]} */ (JSON.parse(layer.marks))) {
    pen.save();
    if (mark.clip) {
      const [x, y, width, height] = mark.clip.map((points) => Math.round(points * scale));
      pen.beginPath();
      pen.rect(x, y, width, height); // whole pixels are much quicker to clip to
      pen.clip();
    }
    pen.scale(scale, scale);
    if (mark.kind === "markers") paintMarkers(pen, mark, arrays);
    else if (mark.kind === "paths") paintPaths(pen, mark, arrays);
    else if (mark.kind === "raster") paintRaster(pen, mark, arrays);
    else paintWords(pen, mark, arrays);
    pen.restore();
  }
}

/** The nth colour in CSS, or "" if it cannot be seen. @param {Uint8Array} colours */
function css(colours, n = 0) {
  const i = (4 * n) % colours.length;
  const opacity = colours[i + 3] / 255;
  return opacity ? `rgba(${colours[i]},${colours[i + 1]},${colours[i + 2]},${opacity})` : "";
}

/**
 * A function that fills and strokes the pen's path, in a mark's nth colours.
 * @param {Pen} pen @param {Look} look @param {Arrays} arrays
 */
function inker(pen, look, arrays) {
  const [faces, edges] = [arrays.bytes(look.faces), arrays.bytes(look.edges)];
  let [face, edge] = ["", ""];
  pen.lineWidth = look.width;
  pen.lineJoin = "round";
  return (/** @type {number} */ n) => {
    if (n === 0 || faces.length > 4) pen.fillStyle = face = css(faces, n);
    if (look.width && (n === 0 || edges.length > 4)) pen.strokeStyle = edge = css(edges, n);
    if (face) pen.fill();
    if (edge) pen.stroke();
  };
}

/**
 * Follows x, y, x, y… A NaN lifts the pen, and an outline that ends at its start is closed.
 * @param {Pen} pen @param {Float32Array} xy
 */
function trace(pen, xy, x = 0, y = 0) {
  let down = false;
  for (let i = 0; i < xy.length; i += 2) {
    const known = !Number.isNaN(xy[i] + xy[i + 1]);
    if (known) pen[down ? "lineTo" : "moveTo"](x + xy[i], y + xy[i + 1]);
    down = known;
  }
  if (Math.hypot(xy[0] - xy[xy.length - 2], xy[1] - xy[xy.length - 1]) < 1e-4) pen.closePath();
}

/** @param {Pen} pen @param {Markers} mark @param {Arrays} arrays */
function paintMarkers(pen, mark, arrays) {
  const [places, ink] = [arrays.floats(mark.places), inker(pen, mark, arrays)];
  const outline = mark.outline && arrays.floats(mark.outline).map((units) => units * mark.size);
  for (let n = 0; 2 * n < places.length; n++) {
    const [x, y] = [places[2 * n], places[2 * n + 1]];
    pen.beginPath();
    if (outline) trace(pen, outline, x, y);
    else pen.arc(x, y, mark.size / 2, 0, 2 * Math.PI);
    ink(n);
  }
}

/** @param {Pen} pen @param {Paths} mark @param {Arrays} arrays */
function paintPaths(pen, mark, arrays) {
  const [places, ink] = [arrays.floats(mark.places), inker(pen, mark, arrays)];
  pen.lineCap = mark.cap;
  pen.setLineDash(mark.dashes);
  let start = 0;
  for (const [n, length] of mark.lengths.entries()) {
    pen.beginPath();
    trace(pen, places.subarray(start, (start += 2 * length)));
    ink(n);
  }
}

/** @param {Pen} pen @param {Raster} mark @param {Arrays} arrays */
function paintRaster(pen, mark, arrays) {
  const colours = new Uint32Array(arrays.bytes(mark.colours).slice().buffer);
  const pixels = mark.indices ? new Uint32Array(arrays.bytes(mark.indices)) : colours;
  if (mark.indices) for (let i = 0; i < pixels.length; i++) pixels[i] = colours[pixels[i]];
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), mark.columns);
  [SHEET.width, SHEET.height] = [image.width, image.height];
  penOf(SHEET).putImageData(image, 0, 0);
  const [left, top, right, bottom] = arrays.floats(mark.corners);
  pen.imageSmoothingEnabled = mark.smooth;
  pen.transform(right - left, 0, 0, bottom - top, left, top);
  pen.drawImage(SHEET, 0, 0, 1, 1);
}

/** @param {Pen} pen @param {Words} mark @param {Arrays} arrays */
function paintWords(pen, mark, arrays) {
  pen.font = `${mark.weight} ${mark.size}px ${FONTS}`;
  pen.translate(...mark.place);
  pen.rotate((-mark.turn * Math.PI) / 180);
  const { width, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = pen.measureText(mark.words);
  const [x, margin] = [-mark.across * width, mark.margin];
  if (mark.patch) {
    pen.fillStyle = css(arrays.bytes(mark.patch));
    const top = (down - up - mark.size) / 2; // so that it is centred on the letters
    pen.fillRect(x - margin, top - margin, width + 2 * margin, mark.size + 2 * margin);
  }
  pen.fillStyle = css(arrays.bytes(mark.colour)) || "transparent";
  pen.fillText(mark.words, x, 0);
}
