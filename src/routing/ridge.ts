/** Keeps the solution steady when texts are alike or repeated. */
const RIDGE = 0.05;

/** Bends a cosine so that near texts count for more than distant ones. It keeps 0 and 1 where they are. */
const kernel = (cosine: number) => Math.expm1(cosine) / (Math.E - 1);

/** From a request's cosines with some texts, the share that each text has in explaining the request. */
export type Regression = (cosines: readonly number[]) => Float64Array;

/**
 * Kernel ridge regression on `size` texts, by Cholesky's method. What the texts have in common cancels out, so the
 * shares rest on what tells them apart.
 */
export function fitRidge(size: number, between: (a: number, b: number) => number): Regression {
  const lower = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = row === column ? 1 + RIDGE : kernel(between(row, column));
      for (let at = 0; at < column; at++) rest -= (lower[row * size + at] ?? 0) * (lower[column * size + at] ?? 0);
      lower[row * size + column] = row === column ? Math.sqrt(rest) : rest / (lower[column * size + column] ?? 1);
    }
  }
  return (cosines) => {
    const shares = new Float64Array(size);
    for (let row = 0; row < size; row++) {
      let rest = kernel(cosines[row] ?? 0);
      for (let at = 0; at < row; at++) rest -= (lower[row * size + at] ?? 0) * (shares[at] ?? 0);
      shares[row] = rest / (lower[row * size + row] ?? 1);
    }
    for (let row = size - 1; row >= 0; row--) {
      let rest = shares[row] ?? 0;
      for (let at = row + 1; at < size; at++) rest -= (lower[at * size + row] ?? 0) * (shares[at] ?? 0);
      shares[row] = rest / (lower[row * size + row] ?? 1);
    }
    return shares;
  };
}
