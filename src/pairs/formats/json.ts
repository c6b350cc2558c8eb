import type { OpenSource } from "../../platform/source.js";
import { quote } from "../../util/text.js";
import { hasOddNumbers, parseExactly, readJson } from "../json-text.js";
import { inBatches, type Records } from "../pair.js";
import { lineError, linesOf, readBlocks } from "../text.js";

/** The values of JSON Lines. */
export async function* lineRecords(source: OpenSource): AsyncGenerator<Records> {
  for await (const block of readBlocks(source)) {
    const parse = hasOddNumbers(block.text) ? parseExactly : JSON.parse;
    const records: Records = { values: [], lines: [] };
    for (const [i, raw] of linesOf(block.text).entries()) {
      const text = raw.trim();
      if (!text) continue;
      try {
        records.values.push(parse(text));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        // A fault on an earlier line is told first.
        yield records;
        const advice = "Give an array of objects, or one object on each line";
        throw lineError(source.name, block.line + i, `is not one JSON object: ${quote(text)}. ${advice}`);
      }
      records.lines.push(block.line + i);
    }
    yield records;
  }
}

/** The items of a JSON array, or else the document as one record. */
export async function* documentRecords(source: OpenSource): AsyncGenerator<Records> {
  const { value } = await readJson(source);
  yield* inBatches(Array.isArray(value) ? value : [value], "item");
}
