// Turtle, N-Triples, TriG and N-Quads.
import { type BaseQuad, DataFactory, Parser } from "n3";
import type { RelvecError } from "../../util/errors.js";
import { graphReader } from "../graph/pairs.js";
import { addQuad } from "../graph/quads.js";
import type { TripleStore } from "../graph/store.js";
import { lineError, readBlocks } from "../text.js";

/** A parser that is pushed text and calls back at once. n3 takes any object with `on` for a stream. */
function openParser(name: string, store: TripleStore): (event: string, text?: string) => void {
  const listeners = new Map<string, (text?: string) => void>();
  let line = 1;
  let failure: RelvecError | undefined;
  const callbacks = {
    onToken(token: { line: number }) {
      line = token.line;
    },
    onPrefix: (prefix: string, iri: { value: string }) => store.prefixes.set(prefix, iri.value),
    onQuad(error: (Error & { context?: { line?: number } }) | null, quad?: BaseQuad) {
      if (error) {
        const cause = error.message.replace(/ on line \d+\.$/, "").slice(0, 120);
        failure ??= lineError(name, error.context?.line ?? line, `is not valid Turtle or N-Triples: ${cause}`);
      } else if (quad) addQuad(store, quad, line);
    },
  };
  // n3 numbers nameless nodes across all the files that it has read.
  let nameless = 0;
  const factory = { ...DataFactory, blankNode: (label?: string) => DataFactory.blankNode(label || `[${++nameless}]`) };
  new Parser({ blankNodePrefix: "", factory }).parse(
    { on: listeners.set.bind(listeners) } as never,
    callbacks as never,
  );
  return (event, text) => {
    try {
      listeners.get(event)?.(text);
    } catch (error) {
      // n3 stumbles on after some of the faults that it reports.
      if (!failure) throw error;
    }
    if (failure) throw failure;
  };
}

export const rdfPairs = graphReader(async function* (source, store) {
  const send = openParser(source.name, store);
  for await (const { text } of readBlocks(source)) yield send("data", text);
  send("end");
});
