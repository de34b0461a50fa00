/** @file Parses JSON for `columns.js`. Its lists go back as typed arrays, which move with no copy. */

const decoder = new TextDecoder();
let text = "";

/** @param {MessageEvent<Uint8Array | null>} message The next piece of the text, or null at its end. */
self.onmessage = ({ data }) => {
  if (data) {
    text += decoder.decode(data, { stream: true });
    return;
  }
  /** @type {ArrayBuffer[]} */
  const transfer = [];
  self.postMessage(pack(JSON.parse(text), transfer), { transfer });
};

/**
 * A list of numbers becomes a `Float64Array`. Any other becomes a pair: its distinct labels, and
 * each item's index among them.
 * @param {unknown} value
 * @param {ArrayBuffer[]} buffers Is given those of the typed arrays.
 * @returns {unknown}
 */
function pack(value, buffers) {
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value)) {
    const parts = Object.entries(value).map(([name, part]) => [name, pack(part, buffers)]);
    return Object.fromEntries(parts);
  }
  if (value.every((item) => typeof item === "number")) {
    const numbers = new Float64Array(value);
    buffers.push(numbers.buffer);
    return numbers;
  }
  const labels = [...new Set(value)];
  const codeOf = new Map(labels.map((label, code) => [label, code]));
  const codes = new Uint32Array(value.map((label) => codeOf.get(label) ?? 0));
  buffers.push(codes.buffer);
  return [labels, codes];
}
