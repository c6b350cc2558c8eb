// Records that give their terms as spans of a sentence: those of FewRel, TACRED, OpenNRE, DyGIE and SpERT.
import { type Fields, isFields } from "./documents.js";

/** Tokens from `start` up to `end`, and the term's own name and id if it has them. */
interface Span {
  start: unknown;
  end: unknown;
  name?: unknown;
  id?: unknown;
}

/** The tokens, what stands between them in the sentence, and the pair. */
interface Instance {
  tokens: string[];
  separator: string;
  head: Span;
  tail: Span;
  relation?: unknown;
}

/** The Penn Treebank's names for signs. */
const SIGNS = new Map(
  Object.entries({ "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}" }),
);

const isTokens = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((token) => typeof token === "string");
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const inclusive = (start: unknown, last: unknown, before = 0): Span => ({
  start: Number(start) - before,
  end: Number(last) + 1 - before,
});

/** FewRel lists the tokens of each occurrence. OpenNRE has a start and an end. */
function entitySpan(entity: unknown): Span | undefined {
  if (isFields(entity) && Array.isArray(entity.pos)) return { ...entity, start: entity.pos[0], end: entity.pos[1] };
  const [name, id, occurrences] = listOf(entity);
  const [positions] = listOf(occurrences);
  return Array.isArray(positions) ? { name, id, ...inclusive(positions[0], positions.at(-1)) } : undefined;
}

/** DyGIE counts tokens from the start of the document, and lists the relations of each sentence. */
function documentInstances(sentences: string[][], relations: unknown[]): Instance[] {
  let before = 0;
  return sentences.flatMap((tokens, i) => {
    const own = listOf(relations[i]).map(listOf);
    const instances = own.map(([headStart, headLast, tailStart, tailLast, relation]) => {
      const [head, tail] = [inclusive(headStart, headLast, before), inclusive(tailStart, tailLast, before)];
      return { tokens, separator: " ", head, tail, relation };
    });
    before += tokens.length;
    return instances;
  });
}

function instancesOf(record: Fields): Instance[] | undefined {
  const { sentences, relations, entities, text } = record;
  if (Array.isArray(sentences) && sentences.every(isTokens) && Array.isArray(relations)) {
    return documentInstances(sentences, relations);
  }
  const tokens = record.token ?? record.tokens;
  const [head, tail] = [record.h, record.t].map(entitySpan);
  if (!isTokens(tokens)) {
    return head && tail && typeof text === "string" ? [{ tokens: [...text], separator: "", head, tail }] : undefined;
  }
  if (head && tail) return [{ tokens, separator: " ", head, tail }];
  if ("subj_start" in record && "obj_start" in record) {
    const [head, tail] = ["subj", "obj"].map((side) => inclusive(record[`${side}_start`], record[`${side}_end`]));
    return [{ tokens, separator: " ", head, tail }];
  }
  const isIndexed = (link: unknown): link is Fields => isFields(link) && typeof link.head === "number";
  if (!Array.isArray(entities) || !Array.isArray(relations) || !relations.every(isIndexed)) return undefined;
  const spanAt = (index: unknown): Span => ({ ...entities[index as number] });
  return relations.map((link) => ({
    tokens,
    separator: " ",
    head: spanAt(link.head),
    tail: spanAt(link.tail),
    relation: link.type,
  }));
}

export function hasSpans(record: unknown): boolean {
  return isFields(record) && instancesOf(record) !== undefined;
}

/** The record's pairs, each with its sentence, its offsets and the record's plain fields. */
export function spanRecords(record: unknown, fail: (problem: string) => never): Fields[] | undefined {
  const instances = isFields(record) && instancesOf(record);
  if (!instances) return undefined;
  const isPlain = ([key, value]: [string, unknown]): boolean =>
    !Array.isArray(value) && !isFields(value) && !/^(?:text|(?:subj|obj)_(?:start|end))$/.test(key);
  const plain = Object.fromEntries(Object.entries(record).filter(isPlain));
  return instances.map(({ tokens: given, separator, relation, ...spans }) => {
    const tokens = given.map((token) => SIGNS.get(token) ?? token);
    const fields: Fields = {
      head: "",
      tail: "",
      ...plain,
      ...(relation !== undefined && { relation }),
      sentence: tokens.join(separator),
    };
    for (const [side, span] of Object.entries(spans)) {
      const [start, end] = [Number(span.start), Number(span.end)];
      if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= tokens.length)) {
        fail(
          `has a ${side} whose span is not within its sentence of ${tokens.length} ${separator ? "tokens" : "characters"}. Correct its positions`,
        );
      }
      const words = tokens.slice(start, end).join(separator);
      const through = [...tokens.slice(0, end).join(separator)].length;
      Object.assign(fields, {
        [side]: span.name || words,
        [`${side}_start`]: through - [...words].length,
        [`${side}_end`]: through,
      });
      if (span.id !== undefined) fields[`${side}_id`] = span.id;
    }
    return fields;
  });
}
