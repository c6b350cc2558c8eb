import { Random } from "../../../src/util/random.js";
import { Vectors } from "../../../src/vectors/vectors.js";
import { randomValues } from "../../support/random.js";

/**
 * Families of terms whose vectors lie close together. In each, every member "is-a" root, and has one of `roles`
 * relations to a part. A term's vector shows its family and what kind of term it is, unless it is `blind`.
 */
export function families({ count = 40, members = 4, roles = 2, dimensions = 16, blind = false, seed = 1 } = {}) {
  const [words, input, pairs] = [[], [], []];
  const term = (family, kind, name) => {
    const own = [family + 1, 5000 + kind, 9000 + words.length].map((i) => randomValues(dimensions, i * seed));
    input.push(own[2].map((noise, j) => (blind ? noise : own[0][j] + own[1][j] + noise / 4)));
    return words[words.push(`${name}${family}`) - 1];
  };
  for (let family = 0; family < count; family++) {
    const root = term(family, 0, "root");
    for (let member = 0; member < members; member++) {
      const head = term(family, 1, `member${member}x`);
      const role = (family * members + member) % roles;
      pairs.push({ head, tail: root, relation: "is-a" });
      pairs.push({ head, tail: term(family, 2 + role, `part${member}x`), relation: `role${role}` });
    }
  }
  return { vectors: new Vectors({ words, input }), pairs: new Random(seed).shuffle(pairs) };
}

export const familyOf = (term) => Number(term.match(/\d+$/)[0]);
