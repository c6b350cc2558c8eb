// The one matrix product. Elements are 32-bit words: one f32 each, or (T = i32) two i16 that are neighbours in depth.
// Each result is summed in order of depth, so it has the same bits however the work is cut up.
import { at, row } from "./vector";

/** Columns in a packed panel. With four rows, the tile's 8 sums and its operands just fit V8's registers. */
export const PANEL: i32 = 8;

/**
 * Lays out b[columns × depth], whose word (j, p) is at j · columnStride + p · depthStride, as the right operand of
 * `multiply`: panels[⌈columns / 8⌉ × depth × 8], padded with zeros.
 */
export function pack(panels: usize, b: usize, columnStride: i32, depthStride: i32, columns: i32, depth: i32): void {
  const across = (<usize>columnStride) << 2;
  const down = (<usize>depthStride) << 2;
  for (let j = 0; j < columns; j += PANEL) {
    const width = min(PANEL, columns - j);
    let to = row(panels, j, depth);
    let from = row(b, j, columnStride);
    let left = depth;
    if (width == PANEL && columnStride == 1) {
      for (; left > 0; left--, to += 32, from += down) {
        v128.store(to, v128.load(from));
        v128.store(to, v128.load(from, 16), 16);
      }
    } else if (width == PANEL && depthStride == 1) {
      for (; left >= 4; left -= 4, to += 128, from += 16) {
        transposeSquare(to, 32, from, across);
        transposeSquare(to + 16, 32, from + 4 * across, across);
      }
    }
    for (; left > 0; left--, to += 32, from += down) {
      for (let i = 0; i < PANEL; i++) store<u32>(at<u32>(to, i), i < width ? load<u32>(from + <usize>i * across) : 0);
    }
  }
}

/** to[4 × 4] = from[4 × 4]ᵀ, with strides in bytes. */
@inline
function transposeSquare(to: usize, toStride: usize, from: usize, fromStride: usize): void {
  const r0 = v128.load(from);
  const r1 = v128.load(from + fromStride);
  const r2 = v128.load(from + 2 * fromStride);
  const r3 = v128.load(from + 3 * fromStride);
  const low01 = v128.shuffle<f32>(r0, r1, 0, 4, 1, 5);
  const low23 = v128.shuffle<f32>(r2, r3, 0, 4, 1, 5);
  const high01 = v128.shuffle<f32>(r0, r1, 2, 6, 3, 7);
  const high23 = v128.shuffle<f32>(r2, r3, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(low01, low23, 0, 2));
  v128.store(to + toStride, v128.shuffle<f64>(low01, low23, 1, 3));
  v128.store(to + 2 * toStride, v128.shuffle<f64>(high01, high23, 0, 2));
  v128.store(to + 3 * toStride, v128.shuffle<f64>(high01, high23, 1, 3));
}


@inline
function multiplyAdd<T>(sum: v128, a: v128, b: v128): v128 {
  return isFloat<T>() ? f32x4.add(sum, f32x4.mul(a, b)) : i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/** c[width ≤ 8] = or += the lanes of `low`, then `high`. */
@inline
function storeSums<T>(c: usize, low: v128, high: v128, width: i32, accumulate: bool): void {
  if (width == PANEL) {
    v128.store(c, accumulate ? v128.add<T>(low, v128.load(c)) : low);
    v128.store(c, accumulate ? v128.add<T>(high, v128.load(c, 16)) : high, 16);
  } else storeEdge<T>(c, low, high, width, accumulate);
}

function storeEdge<T>(c: usize, low: v128, high: v128, width: i32, accumulate: bool): void {
  for (; width > 0; width--, c += 4) {
    const sum = v128.extract_lane<T>(low, 0);
    store<T>(c, accumulate ? sum + load<T>(c) : sum);
    low = v128.shuffle<f32>(low, high, 1, 2, 3, 4);
    high = v128.shuffle<f32>(high, high, 1, 2, 3, 3);
  }
}

/** c[height ≤ 4 × width ≤ 8] from up to four rows of `a` and one panel. Strides are in bytes. */
function tile<T>(
  c: usize,
  cStride: usize,
  a: usize,
  across: usize,
  down: usize,
  panel: usize,
  height: i32,
  width: i32,
  depth: i32,
  accumulate: bool,
): void {
  // Rows past the edge repeat the last one, and are not stored.
  let a1 = height > 1 ? a + across : a;
  let a2 = height > 2 ? a1 + across : a1;
  let a3 = height > 3 ? a2 + across : a2;
  let c00 = i32x4.splat(0);
  let c01 = c00;
  let c10 = c00;
  let c11 = c00;
  let c20 = c00;
  let c21 = c00;
  let c30 = c00;
  let c31 = c00;
  const end = panel + ((<usize>depth) << 5);
  for (; panel != end; panel += 32, a += down, a1 += down, a2 += down, a3 += down) {
    const b0 = v128.load(panel);
    const b1 = v128.load(panel, 16);
    let x = v128.load32_splat(a);
    c00 = multiplyAdd<T>(c00, x, b0);
    c01 = multiplyAdd<T>(c01, x, b1);
    x = v128.load32_splat(a1);
    c10 = multiplyAdd<T>(c10, x, b0);
    c11 = multiplyAdd<T>(c11, x, b1);
    x = v128.load32_splat(a2);
    c20 = multiplyAdd<T>(c20, x, b0);
    c21 = multiplyAdd<T>(c21, x, b1);
    x = v128.load32_splat(a3);
    c30 = multiplyAdd<T>(c30, x, b0);
    c31 = multiplyAdd<T>(c31, x, b1);
  }
  storeSums<T>(c, c00, c01, width, accumulate);
  if (height > 1) storeSums<T>(c + cStride, c10, c11, width, accumulate);
  if (height > 2) storeSums<T>(c + 2 * cStride, c20, c21, width, accumulate);
  if (height > 3) storeSums<T>(c + 3 * cStride, c30, c31, width, accumulate);
}

/**
 * c[rows × columns] = or += a[rows × depth] · bᵀ, where `panels` is b packed. Word (i, p) of `a` is at
 * i · rowStride + p · depthStride. `c` overlaps neither operand. It is fastest when `a` fits the L2 cache.
 */
export function multiply<T>(
  c: usize,
  cStride: i32,
  a: usize,
  rowStride: i32,
  depthStride: i32,
  panels: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  accumulate: bool,
): void {
  for (let j = 0; j < columns; j += PANEL) {
    for (let i = 0; i < rows; i += 4) {
      tile<T>(
        at<T>(row(c, i, cStride), j),
        (<usize>cStride) << 2,
        row(a, i, rowStride),
        (<usize>rowStride) << 2,
        (<usize>depthStride) << 2,
        row(panels, j, depth),
        min(4, rows - i),
        min(PANEL, columns - j),
        depth,
        accumulate,
      );
    }
  }
}
