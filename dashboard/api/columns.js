/** @file Reads the JSON of a map, which can be tens of megabytes, without holding up the page. */

const WORKER = new URL("columns-worker.js", import.meta.url).href;

/** The page's policy takes a script's address only as a trusted type, where a browser has those. */
const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER });
const address = policy?.createScriptURL(WORKER) ?? WORKER;

/**
 * As `answer.json()`, but a list of numbers is a `Float64Array`.
 * @param {Response} answer
 * @returns {ReturnType<Response["json"]>}
 */
export async function readColumns(answer) {
  const worker = new Worker(address, { type: "module" });
  const parsing = new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      // It would otherwise be reported as uncaught.
      event.preventDefault();
      reject(new Error(event.message));
    };
  });
  // Even to join the pieces here would take too long.
  const inbox = new WritableStream({
    write: (piece) => worker.postMessage(piece),
    close: () => worker.postMessage(null),
  });
  try {
    const [packed] = await Promise.all([parsing, answer.body?.pipeTo(inbox)]);
    return unpack(packed);
  } finally {
    worker.terminate();
  }
}

/**
 * Spells out the lists that the worker sent as labels and codes.
 * @param {unknown} value
 * @returns {unknown}
 */
function unpack(value) {
  if (typeof value !== "object" || value === null || value instanceof Float64Array) return value;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, unpack(part)]));
  const [labels, codes] = value;
  const column = Array(codes.length);
  for (let cell = 0; cell < codes.length; cell++) column[cell] = labels[codes[cell]];
  return column;
}
