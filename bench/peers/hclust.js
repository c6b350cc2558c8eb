// UPGMA under the measure `add`, in ml-hclust.
import { agnes } from "ml-hclust";
import { flags, inputs, readAll, timed } from "./common.js";

function unit(vector) {
  const length = Math.hypot(...vector);
  return vector.map((x) => x / length);
}

function distanceFunction(a, b) {
  let distance = 2;
  for (let i = 0; i < a.length; i++) distance -= a[i] * b[i];
  return distance;
}

await timed(async () => {
  const [pairs] = await readAll(inputs[0]);
  const points = pairs.map(({ head, tail }) => Float32Array.of(...unit(head), ...unit(tail)));
  const { children } = agnes(points, { method: "average", distanceFunction }).group(Number(flags.k));
  return { scores: { largestShare: Math.max(...children.map(({ size }) => size)) / pairs.length } };
});
