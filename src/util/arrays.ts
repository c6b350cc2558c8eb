/** The indices with key k are members[starts[k] … starts[k + 1]), in rising order. */
export interface Groups {
  starts: Int32Array;
  members: Int32Array;
}

/** A counting sort of the indices of `keys`, which are below `keyCount`. */
export function groupBy(keys: Int32Array, keyCount: number): Groups {
  const starts = new Int32Array(keyCount + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const members = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) members[next[keys[i]]++] = i;
  return { starts, members };
}

export function membersOf({ starts, members }: Groups, key: number): Int32Array {
  return members.subarray(starts[key], starts[key + 1]);
}

/** How often each key below `keyCount` occurs. */
export function tally(keys: Int32Array, keyCount: number): Int32Array {
  const counts = new Int32Array(keyCount);
  for (let i = 0; i < keys.length; i++) counts[keys[i]]++;
  return counts;
}

/** The indices below `length` that pass the test. */
export function indicesWhere(length: number, test: (index: number) => unknown): Int32Array {
  const indices = new Int32Array(length);
  let n = 0;
  for (let i = 0; i < length; i++) if (test(i)) indices[n++] = i;
  return indices.subarray(0, n);
}

/** The first index of the largest value. */
export function argmax(values: ArrayLike<number>, start = 0, end = values.length): number {
  let best = start;
  for (let i = start + 1; i < end; i++) if (values[i] > values[best]) best = i;
  return best - start;
}

/** For each index, the first one that has the same values in both columns. Values are not negative. */
export function firstAlike(a: Int32Array, b: Int32Array): Int32Array {
  const { members } = groupBy(a, bound(a));
  const latest = new Int32Array(bound(b)).fill(-1);
  const firsts = new Int32Array(a.length);
  for (let m = 0; m < members.length; m++) {
    const i = members[m];
    if (latest[b[i]] < 0 || a[latest[b[i]]] !== a[i]) latest[b[i]] = i;
    firsts[i] = latest[b[i]];
  }
  return firsts;
}

/** One more than the largest value. */
export function bound(values: Int32Array): number {
  let largest = -1;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  return largest + 1;
}

export function joined<T extends Int32Array | Float32Array>(...parts: T[]): T {
  const whole = new (parts[0].constructor as new (length: number) => T)(
    parts.reduce((sum, part) => sum + part.length, 0),
  );
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function pick(values: Int32Array, rows: Int32Array): Int32Array {
  const picked = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

/** At most so many of the values, evenly spaced. */
export function spaced(values: Int32Array, most: number): Int32Array {
  const stride = Math.ceil(values.length / most);
  return values.filter((_, i) => i % stride === 0);
}

export function range(length: number): Int32Array {
  return new Int32Array(length).map((_, i) => i);
}

/** For each value below `length`, its index in `distinct`, or −1. */
export function placesOf(distinct: Int32Array, length: number): Int32Array {
  const places = new Int32Array(length).fill(-1);
  for (let place = 0; place < distinct.length; place++) places[distinct[place]] = place;
  return places;
}
