import { Random } from "../../src/util/random.js";

export const triple = (head, relation, tail) => ({ head, relation, tail });
export const keyOf = ({ head, relation, tail }) => `${head} ${relation} ${tail}`;

/** People who are mostly citizens of the country of their city, and know others there. Terms are bare codes. */
export function citizens(people = 300, seed = 1) {
  const random = new Random(seed);
  const cities = Math.ceil(people / 8);
  const edges = Array.from({ length: cities }, (_, city) => triple(`C${city}`, "in", `K${city % 8}`));
  for (let person = 0; person < people; person++) {
    const city = person % cities;
    edges.push(triple(`P${person}`, "born_in", `C${city}`));
    edges.push(triple(`P${person}`, "citizen_of", `K${random.unit() < 0.9 ? city % 8 : random.below(8)}`));
    const friend = (person + cities * (1 + random.below(6))) % people;
    if (random.unit() < 0.5) edges.push(triple(`P${person}`, "knows", `P${friend}`));
  }
  return edges;
}

/** A tree whose names tell their parents: "red oak" is a kind of "oak". */
export function taxonomy() {
  const kinds = { tree: "oak pine elm ash fir", bird: "owl duck hawk crow gull", fish: "cod eel carp pike bass" };
  return Object.entries(kinds).flatMap(([kind, names]) => [
    triple(kind, "is_a", "being"),
    ...names
      .split(" ")
      .flatMap((name) => [
        triple(name, "is_a", kind),
        ..."red grey small giant common".split(" ").map((sort) => triple(`${sort} ${name}`, "is_a", name)),
      ]),
  ]);
}

/** [kept, removed], with about `share` removed. */
export function withhold(edges, share, seed = 2) {
  const shuffled = new Random(seed).shuffle([...edges]);
  const removed = Math.round(share * edges.length);
  return [shuffled.slice(removed), shuffled.slice(0, removed)];
}
