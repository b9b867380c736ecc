/** Asking the server about something that is still being typed. */

/**
 * Gives a function to call at each change. One request is out at a time, and only the answer to the latest is shown.
 * @template T
 * @param {number} quietMs How long the typing has to stop for.
 * @param {() => Promise<T>} request
 * @param {(answer: T) => void} show
 * @param {(error: unknown) => void} refuse
 */
export function latestOnly(quietMs, request, show, refuse) {
  let [timer, wanted, out] = [0, 0, Promise.resolve()];

  /** @param {number} mine */
  async function send(mine) {
    if (mine !== wanted) return;
    try {
      const answer = await request();
      if (mine === wanted) show(answer);
    } catch (error) {
      if (mine === wanted) refuse(error);
    }
  }

  /** @param {number | null} [afterMs] With null, it only drops what is on its way. */
  return (afterMs = quietMs) => {
    const mine = ++wanted;
    clearTimeout(timer);
    if (afterMs === null) return;
    timer = setTimeout(() => {
      out = out.then(() => send(mine));
    }, afterMs);
  };
}
