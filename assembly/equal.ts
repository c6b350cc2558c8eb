// Finds rows that have the same bits.
import { Ints } from "./pointer";
import { row } from "./vector";

const GOLDEN: u32 = 0x9e3779b1;


@inline
function mix(hash: u32, word: u32): u32 {
  return (hash ^ (hash >> 15) ^ word) * GOLDEN;
}

function hashRow(hash: u32, x: usize, n: i32): u32 {
  let lanes = i32x4.splat(0);
  for (; n >= 4; n -= 4, x += 16) {
    lanes = i32x4.mul(v128.xor(v128.xor(lanes, v128.load(x)), i32x4.shr_u(lanes, 15)), i32x4.splat(GOLDEN));
  }
  hash = mix(mix(hash, i32x4.extract_lane(lanes, 0)), i32x4.extract_lane(lanes, 1));
  hash = mix(mix(hash, i32x4.extract_lane(lanes, 2)), i32x4.extract_lane(lanes, 3));
  for (; n > 0; n--, x += 4) hash = mix(hash, load<u32>(x));
  return hash;
}

function equalRows(matrix: usize, i: i32, j: i32, width: i32): bool {
  const x = changetype<Ints>(row(matrix, i, width));
  const y = changetype<Ints>(row(matrix, j, width));
  for (let p = 0; p < width; p++) if (x[p] != y[p]) return false;
  return true;
}

/**
 * For each row from `start` to `end`, writes the first row that equals it in both a and b[· × width].
 * buckets[2^bits] starts as zeros, and is kept between calls.
 */
export function findEqualRows(
  firsts: Ints,
  buckets: Ints,
  bits: i32,
  a: usize,
  b: usize,
  width: i32,
  start: i32,
  end: i32,
): void {
  for (let i = start; i < end; i++) {
    let bucket = <i32>(hashRow(hashRow(0, row(a, i, width), width), row(b, i, width), width) >> (32 - bits));
    for (; buckets[bucket] != 0; bucket = (bucket + 1) & ((1 << bits) - 1)) {
      const other = buckets[bucket] - 1;
      if (equalRows(a, i, other, width) && equalRows(b, i, other, width)) break;
    }
    if (buckets[bucket] == 0) buckets[bucket] = i + 1;
    firsts[i] = buckets[bucket] - 1;
  }
}
