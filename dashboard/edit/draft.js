/**
 * @file Settings while they are edited. They keep the shape that the API has for them, so what no
 * field shows is left as it was, and a refusal's pointer is the name of a field.
 */

/** @import { Notation } from "./notations.js" */

import { drawNow } from "../ui/screen.js";

/** @typedef {Record<string, any>} Settings */
/** @typedef {string | number} Key */

/** Text that stands in a value's place until the settings are sent. */
export class Typed {
  /**
   * @param {Notation} notation
   * @param {string} text
   */
  constructor(notation, text = "") {
    this.notation = notation;
    this.text = text;
  }
}

/** Text that cannot be read. */
export class Unreadable extends Error {
  /**
   * @param {string} message
   * @param {string} pointer
   */
  constructor(message, pointer) {
    super(message);
    this.pointer = pointer;
  }
}

/** What a form holds. */
export class Draft {
  #original;
  /** @type {{ pointer: string, message: string } | undefined} Why a field stopped the last try. */
  refusal;

  /** @param {Settings} settings They are never changed in place. */
  constructor(settings) {
    this.#original = settings;
    this.settings = settings;
    this.root = new Spot(this, []);
  }

  /**
   * @param {string[]} unused Fields to leave out.
   * @returns {Settings}
   * @throws {Unreadable}
   */
  read(unused = []) {
    const used = Object.keys(this.settings).filter((key) => !unused.includes(key));
    return Object.fromEntries(used.map((key) => [key, resolve(this.settings[key], [key])]));
  }

  /**
   * The fields that differ from what they were at first, with null for one that was emptied.
   * @returns {Settings}
   * @throws {Unreadable}
   */
  changes() {
    const untouched = Object.keys(this.settings).filter(
      (key) => this.settings[key] === this.#original[key],
    );
    const touched = Object.entries(this.read(untouched)).map(([key, now]) => [key, now ?? null]);
    return Object.fromEntries(
      touched.filter(
        ([key, now]) => JSON.stringify(now) !== JSON.stringify(this.#original[key] ?? null),
      ),
    );
  }
}

/** A place in a draft, which need not hold anything yet. */
export class Spot {
  #draft;
  #path;

  /**
   * @param {Draft} draft
   * @param {Key[]} path
   */
  constructor(draft, path) {
    this.#draft = draft;
    this.#path = path;
    this.pointer = pointerTo(path);
  }

  /** @param {Key[]} keys */
  at(...keys) {
    return new Spot(this.#draft, [...this.#path, ...keys]);
  }

  /** @returns {any} */
  get value() {
    /** @type {any} */
    let value = this.#draft.settings;
    for (const key of this.#path) value = childOf(value, key);
    return value ?? undefined;
  }

  /** @returns {Spot[]} The places in the list that is here. */
  get items() {
    return [...(this.value ?? []).keys()].map((index) => this.at(index));
  }

  get refusal() {
    const { refusal } = this.#draft;
    return refusal?.pointer === this.pointer ? refusal.message : undefined;
  }

  /** @param {Notation} notation How to write a value that has not been typed over. */
  text(notation) {
    const { value } = this;
    if (value instanceof Typed) return value.text;
    return value === undefined ? "" : notation.write(value);
  }

  /** @param {unknown} value */
  set(value) {
    this.#draft.settings = replaced(this.#draft.settings, this.#path, value);
    if (this.#draft.refusal?.pointer.startsWith(this.pointer)) this.#draft.refusal = undefined;
    // Fields are reused as rows come and go, so each change must reach them before the next.
    drawNow();
  }

  /** @param {Settings} fields To set in the object that is here. */
  assign(fields) {
    this.set({ ...this.value, ...fields });
  }
}

/**
 * An axis may be called `constructor`.
 * @param {any} parent
 * @param {Key} key
 */
function childOf(parent, key) {
  return Object.hasOwn(parent ?? {}, key) ? parent[key] : undefined;
}

/**
 * @param {any} parent
 * @param {Key[]} path
 * @param {unknown} value
 * @returns {any}
 */
function replaced(parent, [key, ...rest], value) {
  if (key === undefined) return value;
  const child = replaced(childOf(parent, key), rest, value);
  return Array.isArray(parent) ? parent.with(Number(key), child) : { ...parent, [key]: child };
}

/**
 * A value with all of its texts read.
 * @param {unknown} value
 * @param {Key[]} path
 * @returns {unknown}
 */
function resolve(value, path) {
  if (value instanceof Typed) {
    try {
      return value.notation.read(value.text);
    } catch (cause) {
      throw new Unreadable(/** @type {Error} */ (cause).message, pointerTo(path));
    }
  }
  if (Array.isArray(value)) return value.map((item, index) => resolve(item, [...path, index]));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, resolve(child, [...path, key])]),
  );
}

/**
 * As RFC 6901 has it.
 * @param {Key[]} path
 */
function pointerTo(path) {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
