import { at, axpy, dot, row } from "../vector";

/** centre[dimensions] += share · the unit vector of each of terms[count], which are rows of `x`. */
export function addUnitVectors(centre: usize, x: usize, terms: usize, share: f32, count: i32, dimensions: i32): void {
  for (let i = 0; i < count; i++) {
    const vector = row(x, load<i32>(at<i32>(terms, i)), dimensions);
    const length = sqrt<f32>(dot(vector, vector, dimensions));
    if (length > 0) axpy(centre, share / length, vector, dimensions);
  }
}
