/** An error of ours must never break a roll or a sheet. */

/** @param {unknown} error */
export function report(error) {
  console.error("Oslona |", error);
}

/**
 * Run something, and give `undefined` if it fails.
 * @template T
 * @param {() => T | Promise<T>} work  Starts at once, so it may serve a hook that is not awaited.
 * @returns {Promise<T | undefined>}
 */
export async function guarded(work) {
  try {
    return await work();
  } catch (error) {
    report(error);
    return undefined;
  }
}
