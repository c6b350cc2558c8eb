import { randomBits } from "./random";
import { at, row } from "./vector";

/** Values for each term, one to a lane. They keep distances about as they are. */
export const PRINT: i32 = 4;

/** signs[n] = ±1, always the same. Model files depend on them. */
export function drawSigns(signs: usize, n: i32): void {
  for (let j = 0; j < n; j++) store<f32>(at<f32>(signs, j), randomBits(0, j) & 1 ? -1 : 1);
}

/** prints[rows × PRINT] += the sums of every fourth column of x[rows × dimensions], under signs[dimensions]. */
export function addPrints(prints: usize, x: usize, signs: usize, rows: i32, dimensions: i32): void {
  for (let i = 0; i < rows; i++, prints += 16) {
    const vector = row(x, i, dimensions);
    let sums = v128.load(prints);
    let j = 0;
    for (; j + 4 <= dimensions; j += 4) {
      sums = f32x4.add(sums, f32x4.mul(v128.load(at<f32>(signs, j)), v128.load(at<f32>(vector, j))));
    }
    v128.store(prints, sums);
    for (; j < dimensions; j++) {
      const sum = at<f32>(prints, j & 3);
      store<f32>(sum, load<f32>(sum) + load<f32>(at<f32>(signs, j)) * load<f32>(at<f32>(vector, j)));
    }
  }
}
