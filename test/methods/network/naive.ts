// The network in plain f64, from the triples and the weights alone.

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

export function softmax(logits) {
  const powers = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  return powers.map((power) => power / powers.reduce((a, b) => a + b));
}

/** A term's distinct edges, in order of the other term, then leaving before arriving, then of relation. */
function edgesOf(term, { heads, tails, relations }) {
  const edges = new Map();
  heads.forEach((head, i) => {
    if (head !== term && tails[i] !== term) return;
    const [other, arriving] = head === term ? [tails[i], 0] : [head, 1];
    const edge = { other, key: 2 * other + arriving, role: 2 * relations[i] + arriving };
    edges.set(`${edge.key} ${edge.role}`, edge);
  });
  return [...edges.values()].sort((a, b) => a.key - b.key || a.role - b.role);
}

/** The graph's features as [index, value]. The graph must be too small to reach the bounds on a term's neighbours. */
function graphFeatures(triples, relations, [head, tail]) {
  const features = [];
  const add = (group, role, value) => features.push([9 + 2 * relations * group + role, value]);
  const all = [head, tail].map(({ node }) => edgesOf(node, triples));
  const seen = [head, tail].map(({ without }, side) => all[side].filter(({ key }) => key !== without));
  seen.forEach((edges, side) => {
    if (!edges.length) features.push([3 + side, 2]);
    for (const role of new Set(edges.map((edge) => edge.role))) {
      add(side, role, 2);
      add(2 + side, role, Math.log(edges.filter((edge) => edge.role === role).length));
    }
  });
  if (head.node < 0 || tail.node < 0) return features;
  for (const { other, role } of seen[0]) if (other === tail.node && role % 2) add(4, role, 4);

  const onward = seen.map((edges) => edges.filter(({ other }) => other !== head.node && other !== tail.node));
  const near = Number(all[1].length < all[0].length);
  const short = onward[near]
    .map((edge) => [edge, onward[1 - near].find(({ other }) => other === edge.other)])
    .filter(([, far]) => far);
  for (const [first, last] of short.slice(0, 6)) {
    add(5 + near, first.role, 1);
    add(6 - near, last.role, 1);
  }
  const long = onward[0]
    .flatMap((first) =>
      onward[1].map((last) => [first, edgesOf(first.other, triples).find(({ other }) => other === last.other), last]),
    )
    .filter(([, middle]) => middle);
  for (const path of long.slice(0, 6)) for (const [step, { role }] of path.entries()) add(7 + step, role, 1);
  return [...features, [7, 2 * Math.log(short.length + 1)], [8, 2 * Math.log(long.length + 1)]];
}

/** Each term's vector as the network sees it. */
export function standardised({ table: { input, found, dimensions }, train, paper }) {
  const rows = Array.from(found, (_, term) => [...input.subarray(term * dimensions, (term + 1) * dimensions)]);
  if (paper) return rows;
  const known = rows.filter((_, term) => found[term] && [...train.heads, ...train.tails].includes(term));
  const centre = rows[0].map((_, j) => known.reduce((sum, row) => sum + row[j] / known.length, 0));
  return rows
    .map((row) => row.map((value, j) => value - centre[j]))
    .map((row) => row.map((x) => x / Math.hypot(...row)));
}

/** A sample's dense and sparse inputs. `blocks` has the factors of head, tail and product in each dense block. */
export function inputsOf(words, vectors, training, { settings: { shape }, architecture: { blocks } }) {
  const sides = [0, 3].map((at) => ({ vector: words[at], node: words[at + 1], without: words[at + 2] }));
  const [head, tail] = sides.map(({ vector }) => vectors[vector] ?? vectors[0].map(() => 0));
  const dense = blocks.flatMap(([a, b, c]) => head.map((x, j) => a * x + b * tail[j] + c * x * tail[j]));
  const sparse = [[0, 1]];
  if (!shape.paper && dense.length) for (const side of [0, 1]) sparse.push([1 + side, sides[side].vector < 0 ? 2 : 0]);
  if (!shape.paper && shape.features.includes("product")) {
    sparse.push([5, 16 * (dot(head, tail) - 0.15)], [6, dot(head, tail) > 0.999 ? 2 : 0]);
  }
  if (shape.features.includes("graph")) sparse.push(...graphFeatures(training.train, shape.relations, sides));
  return { dense, sparse };
}

/** `weights` is laid out as the trainer's: the dense ones by unit, then each layer's by input. */
export function logitsOf({ dense, sparse }, weights, { settings: { shape }, layers, depth }) {
  const activate = shape.activation === "relu" ? (x) => Math.max(0, x) : (x) => 1 / (1 + Math.exp(-x));
  let [start, inputs, sums] = [layers[0].units * depth, sparse, []];
  for (const [i, { units, width, inputs: rows }] of layers.entries()) {
    sums = Array.from({ length: units }, (_, unit) =>
      inputs.reduce(
        (sum, [index, value]) => sum + value * weights[start + index * width + unit],
        i ? 0 : dot(dense, weights.subarray(unit * depth)),
      ),
    );
    inputs = [...[...sums.map(activate), 1].entries()];
    start += rows * width;
  }
  return sums;
}
