import { Ints } from "./pointer";
import { axpy, norm, normalise, row } from "./vector";

/** mean[n] += the mean of the rows terms[count] of x[… × n], or with `unit` that of their unit vectors. */
export function addMean(mean: usize, x: usize, terms: Ints, count: i32, n: i32, unit: bool): void {
  for (let i = 0; i < count; i++) {
    const vector = row(x, terms[i], n);
    let length: f32 = unit ? norm(vector, n) : 1;
    // Its squares have left the range of f32, so it becomes its unit vector in place.
    if (length < 1e-15 || length == Infinity) length = <f32>(normalise(vector, vector, n) > 0);
    if (length > 0) axpy(mean, 1 / <f32>count / length, vector, n);
  }
}
