// The measures as the paper writes them, and UPGMA by the book, in f64.
import * as assert from "uvu/assert";
import { close } from "../../support/assert.js";

export const CEILINGS = { first: 1, add: 2, concat: 1, mult: 1, diff: 1, "in-out-add": 6, "in-out-mult": 1 };

function dot(x, y) {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
}

function cosine(x, y) {
  const lengths = Math.sqrt(dot(x, x) * dot(y, y));
  return lengths && dot(x, y) / lengths;
}

function vectorsOf({ dimensions, input, context }, { heads, tails }) {
  const row = (values, term) =>
    values && Float64Array.from(values.subarray(term * dimensions, (term + 1) * dimensions));
  return Array.from(heads, (_, i) => {
    const [head, tail] = [row(input, heads[i]), row(input, tails[i])];
    return {
      head,
      tail,
      headOut: row(context, heads[i]),
      tailOut: row(context, tails[i]),
      both: Float64Array.of(...head, ...tail),
      offset: head.map((x, j) => x - tail[j]),
    };
  });
}

function similarity(measure, a, b) {
  if (measure === "first") return cosine(a.head, b.head);
  if (measure === "concat") return cosine(a.both, b.both);
  if (measure === "diff") return cosine(a.offset, b.offset);
  const cosines = [cosine(a.head, b.head), cosine(a.tail, b.tail)];
  if (measure.startsWith("in-out")) {
    cosines.push(cosine(a.head, b.tailOut), cosine(b.head, a.tailOut));
    cosines.push(cosine(a.tail, b.headOut), cosine(b.tail, a.headOut));
  }
  return cosines.reduce(measure.endsWith("add") ? (x, y) => x + y : (x, y) => x * y);
}

export function naiveSimilarities(table, a, b, measure) {
  const columns = vectorsOf(table, b);
  return vectorsOf(table, a).map((row) => columns.map((column) => similarity(measure, row, column)));
}

class Clusters {
  constructor(matrix, weights) {
    this.matrix = matrix.map((row) => [...row]);
    this.open = new Map(matrix.map((_, slot) => [slot, { slot, size: 1, weight: weights?.[slot] ?? 1 }]));
    this.next = matrix.length;
  }

  similarity(left, right) {
    return this.matrix[this.open.get(left).slot][this.open.get(right).slot];
  }

  /** The two most similar nodes. */
  best() {
    const nodes = [...this.open.keys()];
    const slots = nodes.map((node) => this.open.get(node).slot);
    let [best, highest] = [undefined, -Infinity];
    for (let j = 1; j < nodes.length; j++) {
      const row = this.matrix[slots[j]];
      for (let i = 0; i < j; i++) if (row[slots[i]] > highest) [best, highest] = [[nodes[i], nodes[j]], row[slots[i]]];
    }
    return best;
  }

  /** Returns the size of the new cluster. */
  merge(left, right) {
    const [a, b] = [this.open.get(left), this.open.get(right)];
    const [size, weight] = [a.size + b.size, a.weight + b.weight];
    for (const row of this.matrix) row[a.slot] = (a.weight * row[a.slot] + b.weight * row[b.slot]) / weight;
    this.matrix[a.slot] = this.matrix.map((row) => row[a.slot]);
    this.open.delete(left);
    this.open.delete(right);
    this.open.set(this.next++, { slot: a.slot, size, weight });
    return size;
  }
}

export function naiveTree(matrix, ceiling, weights) {
  const clusters = new Clusters(matrix, weights);
  return matrix.slice(1).flatMap(() => {
    const [left, right] = clusters.best();
    return [left, right, ceiling - clusters.similarity(left, right), clusters.merge(left, right)];
  });
}

/** Asserts that each row joins two open nodes at their true height, and that no two others were more similar. */
export function assertUpgma(tree, matrix, ceiling, weights) {
  assert.is(tree.length, 4 * (matrix.length - 1));
  const clusters = new Clusters(matrix, weights);
  for (let at = 0; at < tree.length; at += 4) {
    const [left, right, height, size] = tree.subarray(at, at + 4);
    assert.ok(left < right && height >= (at ? tree[at - 2] : 0), `row ${at / 4} is out of order`);
    close(height, ceiling - clusters.similarity(left, right), 1e-5);
    close(height, ceiling - clusters.similarity(...clusters.best()), 1e-5);
    assert.is(size, clusters.merge(left, right));
  }
}
