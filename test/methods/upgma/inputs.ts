import { Random } from "../../../src/util/random.js";
import { randomValues } from "../../support/random.js";

export function randomTable(terms, dimensions, seed = 1) {
  const [input, context] = [seed, seed + 1].map((each) => randomValues(terms * dimensions, each));
  return { dimensions, input, context };
}

export function pairsOf(n, head, tail) {
  return {
    heads: Int32Array.from({ length: n }, (_, i) => head(i)),
    tails: Int32Array.from({ length: n }, (_, i) => tail(i)),
  };
}

function changed(table, change) {
  return { ...table, input: table.input.map(change), context: table.context.map(change) };
}

/** Kinds of input. Each takes 2n random terms and a die, and gives a table and n pairs. */
const SHAPES = {
  /** No two pairs share a term, so there are no ties. */
  apart: (n, table) => [
    table,
    pairsOf(
      n,
      (i) => 2 * i,
      (i) => 2 * i + 1,
    ),
  ],
  shared: (n, table, below) => [
    table,
    pairsOf(
      n,
      () => below(n),
      () => below(n),
    ),
  ],
  duplicates: (n, table, below) => [
    table,
    pairsOf(
      n,
      () => below(4),
      () => below(4),
    ),
  ],
  identical: (n, table) => [
    table,
    pairsOf(
      n,
      () => 0,
      () => 1,
    ),
  ],
  hub: (n, table) => [
    table,
    pairsOf(
      n,
      (i) => i,
      () => n,
    ),
  ],
  hubs: (n, table, below) => [
    table,
    pairsOf(
      n,
      () => below(3),
      () => below(2 * n),
    ),
  ],
  selves: (n, table, below) => [
    table,
    pairsOf(
      n,
      (i) => i,
      (i) => (below(2) ? i : below(n)),
    ),
  ],
  zeros: (n, table, below) => [
    changed(table, (x, i) => (Math.floor(i / table.dimensions) % 3 ? x : 0)),
    pairsOf(
      n,
      () => below(n),
      () => below(n),
    ),
  ],
  /** Vectors of −1, 0 and 1. */
  ties: (n, table) => SHAPES.apart(n, changed(table, Math.round)),
  /** Most cosines are exactly zero. */
  sparse: (n, table) =>
    SHAPES.apart(
      n,
      changed(table, (x) => Number(x > 1 - 3 / table.dimensions)),
    ),
  /** Vectors that differ by little more than rounding. */
  near: (n, table) =>
    SHAPES.apart(
      n,
      changed(table, (x) => 1 + x / 1e4),
    ),
  /** All in one cone, as from a transformer: a large cluster is everyone's nearest. */
  cone: (n, table) =>
    SHAPES.apart(
      n,
      changed(table, (x) => 1 + x),
    ),
};

export const SHAPE_NAMES = Object.keys(SHAPES);

export function generate(shape, n, dimensions, seed = 1) {
  const random = new Random(seed);
  return SHAPES[shape](n, randomTable(2 * n, dimensions, seed), (bound) => random.below(bound));
}
