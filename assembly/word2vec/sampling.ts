// Which words training keeps, and which it draws as noise (Mikolov et al. 2013, sections 2.2 and 2.3).
import { Doubles, Floats } from "../pointer";
import { randomBelow, randomUnit } from "../random";

/** A column of Walker's alias table: it stands for its own word with probability `share`, and else for `alias`. */
@unmanaged
export class AliasColumn {
  share: f32;
  alias: i32;
}


@inline
function columnAt(noise: usize, word: i32): AliasColumn {
  return changetype<AliasColumn>(noise + <usize>word * offsetof<AliasColumn>());
}

/** count^0.75 */
@inline
function weightOf(counts: Doubles, word: i32): f64 {
  const root = sqrt<f64>(counts[word]);
  return root * sqrt<f64>(root);
}

/**
 * From counts[words] (in falling order) fills keep[words], the chance that subsampling keeps each word, and
 * noise[words], the alias table of the counts to the power 0.75.
 */
export function prepareSampling(keep: Floats, noise: usize, counts: Doubles, words: i32, sample: f64): void {
  let total: f64 = 0;
  let weights: f64 = 0;
  for (let word = 0; word < words; word++) {
    total += counts[word];
    weights += weightOf(counts, word);
  }
  for (let word = 0; word < words; word++) {
    const ratio = (sample * total) / counts[word];
    keep[word] = sample > 0 ? <f32>(sqrt<f64>(ratio) + ratio) : 1;
  }

  // The most frequent word tops up the rarest ones until it needs topping up itself, from the next most frequent.
  const unit = <f64>words / weights;
  let giver = 0;
  let held = weightOf(counts, 0) * unit;
  for (let rare = words - 1; giver < rare;) {
    let taker = giver;
    let share = held;
    if (held < 1) held = weightOf(counts, ++giver) * unit;
    else share = weightOf(counts, (taker = rare--)) * unit;
    columnAt(noise, taker).share = <f32>share;
    columnAt(noise, taker).alias = giver;
    held -= 1 - share;
  }
  columnAt(noise, giver).share = 1;
}


@inline
export function drawNoise(noise: usize, words: i32, stream: u32, index: u32): i32 {
  const word = randomBelow(stream, index, words);
  const column = columnAt(noise, word);
  return select<i32>(word, column.alias, randomUnit(~stream, index) < column.share);
}
