// The seeded sequence of src/util/random.ts, for draws that are made in order on one thread.
import { Ints } from "../pointer";

/** MurmurHash3's finaliser, which also turns a seed into the first state. */
export function mixBits(z: u32): u32 {
  z = (z ^ (z >> 16)) * 0x85ebca6b;
  z = (z ^ (z >> 13)) * 0xc2b2ae35;
  return z ^ (z >> 16);
}


@unmanaged
export class Random {
  state: u32;

  /** Uniform in [0, 1). */
  unit(): f64 {
    this.state += 0x9e3779b9;
    return <f64>mixBits(this.state) / 4294967296.0;
  }

  below(bound: f64): i32 {
    return <i32>(this.unit() * bound);
  }
}

/** A stream for the counters of assembly/random.ts. */
export function drawStream(random: Random): i32 {
  return random.below(2147483648.0);
}

/** order[n] = 0 … n − 1, shuffled. */
export function drawOrder(order: Ints, random: Random, n: i32): void {
  for (let i = 0; i < n; i++) order[i] = i;
  for (let i = n - 1; i > 0; i--) {
    const j = random.below(i + 1);
    const item = order[i];
    order[i] = order[j];
    order[j] = item;
  }
}
