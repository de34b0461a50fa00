/** @file Keeps a result that takes a pass over every cell, for as long as it is of use. */

/**
 * Calls `compute` again only if an argument is another one. The last result for each subject is
 * kept, and goes when the subject does.
 * @template {object} Subject
 * @template {unknown[]} Rest
 * @template Result
 * @param {(subject: Subject, ...rest: Rest) => Result} compute
 * @returns {(subject: Subject, ...rest: Rest) => Result}
 */
export function remembered(compute) {
  /** @type {WeakMap<Subject, { rest: Rest, result: Result }>} */
  const known = new WeakMap();
  return (subject, ...rest) => {
    const last = known.get(subject);
    if (last && rest.every((input, index) => input === last.rest[index])) return last.result;
    const result = compute(subject, ...rest);
    known.set(subject, { rest, result });
    return result;
  };
}
