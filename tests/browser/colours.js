/** @file Reads the colours that a page shows, and compares them. */

import { lab } from "d3";

/** WCAG 2's least contrast for ordinary text, at level AA. */
const READABLE = 4.5;

/** WCAG 2's contrast ratio of two `[r, g, b]`. */
export function contrast(...colours) {
  const [one, other] = colours.map((colour) => {
    const [r, g, b] = colour.map((channel) => {
      const level = channel / 255;
      return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(one / other, other / one);
}

/** The distance between two `[r, g, b]` in CIELAB, where about 2.3 can just be seen. */
export function difference(...colours) {
  const [one, other] = colours.map((colour) => lab(`rgb(${colour})`));
  return Math.hypot(one.l - other.l, one.a - other.a, one.b - other.b);
}

/** Each text in view that stands out too little from what is behind it. A disabled control may. */
export async function faintTexts(page) {
  const texts = await page.evaluate(colouredTexts);
  return texts
    .map(({ text, ink, ground }) => ({ text, ratio: contrast(ink, ground) }))
    .filter(({ ratio }) => ratio < READABLE);
}

/** Runs in the page. A canvas blends the colours, in whatever notation they come. */
function colouredTexts() {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const cover = (colour, opacity = 1) => {
    Object.assign(context, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  const stylesDownTo = (element) =>
    element ? [...stylesDownTo(element.parentElement), getComputedStyle(element)] : [];
  const ownText = (element) =>
    element.matches("select, textarea, input:not([type=radio], [type=checkbox], [type=file])")
      ? element.value
      : [...element.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
  return [...document.querySelectorAll("body :not(:disabled, :disabled *, .behind *)")]
    .filter((element) => ownText(element).trim() && element.checkVisibility())
    .map((element) => {
      const styles = stylesDownTo(element);
      const ground = styles.map(({ backgroundColor }) => cover(backgroundColor)).at(-1);
      const opacity = styles.reduce((product, style) => product * style.opacity, 1);
      const ink = cover(styles.at(-1)[element instanceof SVGElement ? "fill" : "color"], opacity);
      return { text: ownText(element).trim(), ink, ground };
    });
}

/** The `[r, g, b]` of a PNG at each `[x, y]`. */
export function pixelsOf(page, png, spots) {
  const read = async ([encoded, spots]) => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    context.drawImage(picture, 0, 0);
    return spots.map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]);
  };
  return page.evaluate(read, [png.toString("base64"), spots]);
}
