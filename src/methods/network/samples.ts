// What the network is shown: true triples, and the corrupted ones from which it learns what is plausible.

import { edgeKey, type Graph } from "../../dataset/graph.js";
import type { Triples } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { joined, tally } from "../../util/arrays.js";
import type { Random } from "../../util/random.js";

/** The words in a record `Sample` of assembly/network/trainer.ts. */
export const SAMPLE_WORDS = 8;

const AS_TYPED = 0;
const REVERSED = 1;
const UNRELATED = 2;
const NONE = -1;

/** For each true triple, the chance of also showing one with another tail, and one the wrong way round. */
export const SWAPS = 0.6;
const REVERSALS = 0.15;

/** The chance that both terms pass for new ones, and that one of them does. */
const BOTH_NEW = 0.5;
const ONE_NEW = 0.1;
/** The chance that a term's vector is hidden, so that a pair with only one can be used. */
const NO_VECTOR = 0.02;

/**
 * Where under this share of the heads have another edge, true triples hardly show the network a head with context, and
 * it would go astray on a known head. So some borrow the context of a random head, which it learns to ignore. Tails too.
 */
const RARE_CONTEXT = 0.1;
const BORROWED = 0.3;

export interface Showing {
  /** What is hidden from the network: nothing, all context, or some context and vectors by chance. */
  veil: "none" | "context" | "random";
  /** Whether corrupted triples are mixed in. */
  corrupt: boolean;
}

/** Writes samples. Each leaves out of its terms' context the edge that it was made from. */
export class Sampler {
  private words = new Int32Array(0);
  private length = 0;
  private veil: Showing["veil"] = "none";

  constructor(
    private readonly graph: Graph,
    private readonly found: Uint8Array,
    private readonly random: Random,
    private readonly run: Run,
  ) {}

  shuffledRows({ heads }: Triples): Int32Array {
    return this.random.shuffle(heads.map((_, row) => row));
  }

  /** The triples' rows in the given order, as they are or corrupted or both. */
  async draw(triples: Triples, rows: Int32Array, { veil, corrupt }: Showing): Promise<Int32Array> {
    const { random } = this;
    this.begin(rows.length * (corrupt ? 3 : 1), veil);
    const lenders = veil === "random" ? this.lenders(triples) : [];
    for (let i = 0; i < rows.length; i++) {
      this.addStated(triples, rows[i]);
      for (const { terms, nodeAt } of lenders) {
        const at = this.length - SAMPLE_WORDS + nodeAt;
        if (this.words[at] === NONE || random.unit() >= BORROWED) continue;
        this.words[at] = this.graph.node(terms[random.below(terms.length)]);
      }
      // Made from other rows, so that a batch does not hold a triple beside its own corruption.
      if (corrupt && random.unit() < SWAPS) this.addSwapped(triples);
      if (corrupt && random.unit() < REVERSALS) this.addReversed(triples);
      if (i % 16384 === 0) await this.run.poll();
    }
    return this.words.subarray(0, this.length);
  }

  /** Each row as it is stated, and then the other way round. */
  bothWays(triples: Triples, rows: Int32Array): Int32Array {
    this.begin(2 * rows.length, "none");
    for (const row of rows) {
      this.addStated(triples, row);
      this.addTurned(triples.tails[row], triples.heads[row]);
    }
    return this.words;
  }

  /** The columns whose terms rarely have context, each with the place of its node in a sample. */
  private lenders({ heads, tails }: Triples): { terms: Int32Array; nodeAt: number }[] {
    const edges = tally(joined(heads, tails), this.found.length);
    return [heads, tails]
      .map((terms, side) => ({ terms, nodeAt: 3 * side + 1 }))
      .filter(({ terms }) => terms.filter((term) => edges[term] > 1).length < RARE_CONTEXT * terms.length);
  }

  private begin(samples: number, veil: Showing["veil"]): void {
    this.words = new Int32Array(SAMPLE_WORDS * samples);
    this.length = 0;
    this.veil = veil;
  }

  private addStated({ heads, tails, relations }: Triples, row: number): void {
    const head = heads[row];
    const tail = tails[row];
    this.add(head, edgeKey(head, tail, false), tail, edgeKey(tail, head, true), relations[row], AS_TYPED);
  }

  /** The pair whose edge leads from `tail` to `head`. */
  private addTurned(head: number, tail: number): void {
    this.add(head, edgeKey(head, tail, true), tail, edgeKey(tail, head, false), NONE, REVERSED);
  }

  /** The head of one triple with the tail of another, so that only their combination is unusual. */
  private addSwapped({ heads, tails }: Triples): void {
    const [i, j] = [this.random.below(heads.length), this.random.below(heads.length)];
    const [head, tail] = [heads[i], tails[j]];
    if (head === heads[j] || tail === tails[i] || this.graph.links(head, tail) || this.graph.links(tail, head)) return;
    // Both terms of a new triple lack its edge. Two terms picked at random lack none.
    if (this.random.unit() < 0.25) this.add(head, NONE, tail, NONE, NONE, UNRELATED);
    else this.add(head, edgeKey(head, tails[i], false), tail, edgeKey(tail, heads[j], true), NONE, UNRELATED);
  }

  private addReversed({ heads, tails }: Triples): void {
    const i = this.random.below(heads.length);
    const [head, tail] = [tails[i], heads[i]];
    if (head === tail || this.graph.links(head, tail)) return;
    // The triple that a user has turned round may be a new one, or one that the graph has.
    if (this.random.unit() < 0.25) this.add(head, NONE, tail, NONE, NONE, REVERSED);
    else this.addTurned(head, tail);
  }

  private add(head: number, headWithout: number, tail: number, tailWithout: number, relation: number, link: number) {
    const chance = this.veil === "random" ? this.random.unit() : this.veil === "context" ? 0 : 1;
    const oneNew = chance < BOTH_NEW + ONE_NEW;
    const headNew = chance < BOTH_NEW + ONE_NEW / 2;
    this.addSide(head, headWithout, headNew);
    this.addSide(tail, tailWithout, chance < BOTH_NEW || (oneNew && !headNew));
    this.words[this.length++] = relation;
    this.words[this.length++] = link;
  }

  private addSide(term: number, without: number, isNew: boolean): void {
    const hidden = this.veil === "random" && this.random.unit() < NO_VECTOR;
    this.words[this.length++] = this.found[term] && !hidden ? term : NONE;
    this.words[this.length++] = isNew ? NONE : this.graph.node(term);
    this.words[this.length++] = without;
  }
}
