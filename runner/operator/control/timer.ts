/** Node fires a longer timer at once. */
const LONGEST_MS = 2 ** 31 - 1;

/** `setTimeout` for any length of time. Gives the function that cancels it. */
export function after(milliseconds: number, action: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    timer = setTimeout(left > LONGEST_MS ? () => wait(left - LONGEST_MS) : action, Math.min(left, LONGEST_MS));
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}
