/** What can go wrong, in the reader's language. */

import { t } from "./portable/words.mjs";
import { Code } from "./protocol.mjs";

/** A failure that the page expects, such as a refused file. Its message is a whole sentence for the reader. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} [number]  The JSON-RPC error's, if the bridge refused a call.
   */
  constructor(message, number) {
    super(message);
    this.number = number;
  }
}

/**
 * Returns whether a call failed because what it named has gone, such as a token that has just been removed.
 * @param {unknown} error
 */
export function isOutdated(error) {
  return error instanceof Failure && error.number === Code.NOT_FOUND;
}

/**
 * Returns whether a job failed because it was given up.
 * @param {unknown} error
 */
export function isCancelled(error) {
  return error instanceof Failure && error.number === Code.CANCELLED;
}

/**
 * Returns the sentence that says that something did not work, and why.
 * @param {string} cause
 */
export function because(cause) {
  return t("failure", { cause });
}
