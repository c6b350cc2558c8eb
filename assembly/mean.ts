import { Ints } from "./pointer";
import { axpy, norm, row } from "./vector";

/** mean[n] += the mean of the rows terms[count] of x[… × n], or with `unit` that of their unit vectors. */
export function addMean(mean: usize, x: usize, terms: Ints, count: i32, n: i32, unit: bool): void {
  for (let i = 0; i < count; i++) {
    const vector = row(x, terms[i], n);
    const length: f32 = unit ? norm(vector, n) : 1;
    if (length > 0) axpy(mean, 1 / <f32>count / length, vector, n);
  }
}
