/**
 * @file Copies a part of the page into a PNG. The page's policy lets no SVG be loaded as an image,
 * so its canvases, shapes and words are painted one by one, where and as the browser shows them.
 */

/** Pixels of the picture to one of the page. */
const DENSITY = 2;
const MARGIN = 16;

/**
 * It is light in either theme. The page is not painted meanwhile, so it does not flash.
 * @param {Element} figure
 * @returns {Promise<Blob>}
 */
export function pictureOf(figure) {
  figure.classList.add("light");
  try {
    return copyOf(figure).convertToBlob();
  } finally {
    figure.classList.remove("light");
  }
}

/** @param {Element} figure */
function copyOf(figure) {
  const { left, top, width, height } = figure.getBoundingClientRect();
  const canvas = new OffscreenCanvas(
    DENSITY * (width + 2 * MARGIN),
    DENSITY * (height + 2 * MARGIN),
  );
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(DENSITY, DENSITY);
  context.translate(MARGIN - left, MARGIN - top);
  for (const element of figure.querySelectorAll(":not(cell-cursor *)")) {
    context.save();
    const style = getComputedStyle(element);
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    if (element instanceof HTMLCanvasElement) {
      const box = element.getBoundingClientRect();
      context.drawImage(element, box.x, box.y, box.width, box.height);
    } else if (element instanceof SVGGraphicsElement) paintShape(context, element, style);
    else paintWords(context, element, style);
    context.restore();
  }
  return canvas;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {SVGGraphicsElement} shape
 * @param {CSSStyleDeclaration} style
 */
function paintShape(context, shape, style) {
  const { a, b, c, d, e, f } = shape.getScreenCTM() ?? new DOMMatrix();
  context.transform(a, b, c, d, e, f);
  context.fillStyle = style.fill;
  context.globalAlpha = Number(style.fillOpacity);
  if (shape instanceof SVGTextElement && shape.getNumberOfChars() > 0) {
    const { x, y } = shape.getStartPositionOfChar(0);
    context.fillText(shape.textContent ?? "", x, y);
  }
  const path = new Path2D(shape.getAttribute("d") ?? "");
  if (shape instanceof SVGRectElement) {
    const { x, y, width, height } = shape.getBBox();
    path.rect(x, y, width, height);
  }
  if (style.fill !== "none") context.fill(path);
  if (style.stroke === "none") return;
  context.strokeStyle = style.stroke;
  context.globalAlpha = Number(style.strokeOpacity);
  context.lineWidth = Number.parseFloat(style.strokeWidth);
  context.lineJoin = "round";
  context.lineCap = /** @type {CanvasLineCap} */ (style.strokeLinecap);
  context.setLineDash(style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
  context.stroke(path);
}

/**
 * An element's own text, word by word, since its lines may wrap.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function paintWords(context, element, style) {
  context.fillStyle = style.color;
  const range = new Range();
  for (const node of [...element.childNodes].filter((child) => child instanceof Text)) {
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { left, top } = range.getBoundingClientRect();
      context.fillText(word, left, top + context.measureText(word).fontBoundingBoxAscent);
    }
  }
}
