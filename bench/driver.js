// Runs one task through the library, with the same code in Node, Deno and a page.

/** Enough rows or words to check an answer by. */
export const SAMPLE = 2000;

async function perform(relvec, { command, inputs, options: { report, ...options } }) {
  const [first, second] = inputs;
  if (options.test) options.test = await relvec.readPairs(options.test);
  if (command === "loadVectors") return { vectors: await relvec.loadVectors(first) };
  if (command === "word2vec") return relvec.word2vec(first, options);
  if (command === "analogy") return relvec.analogy(...inputs, options);
  if (command === "predict" || command === "evaluate") {
    const [model, pairs] = [await relvec.loadModel(first, options), await relvec.readPairs(second)];
    return command === "predict" ? { rows: await model.predict(pairs) } : relvec.evaluate(model, pairs);
  }
  const result = await relvec[command](await relvec.readPairs(first), options);
  return report ? { ...result, page: await relvec.report(result) } : result;
}

async function digestOf(parts) {
  const hash = await crypto.subtle.digest("SHA-256", await new Blob(parts).arrayBuffer());
  return [...new Uint8Array(hash)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The first words' vectors, as plain data. */
export function sampleOf(vectors) {
  return Object.fromEntries(vectors.words.slice(0, 200).map((word) => [word, [...vectors.get(word)]]));
}

/** Times the task from the import of the library to its result. `digest` stands for the result's exact bytes. */
export async function drive(library, task) {
  const start = performance.now();
  const result = await perform(await import(library), task);
  const total = (performance.now() - start) / 1000;
  const { scores, loss, losses, answers, rows, tree, model, vectors } = result;
  // A model says where its vectors were, which is a path in Node and a URL in a page.
  if (model) model.content.recipe.vectors = [];
  const timeless = (key, value) => (key === "seconds" ? undefined : value);
  const parts = [
    tree,
    model?.toBytes(),
    vectors?.input.slice(0, 1 << 20),
    JSON.stringify(rows?.slice(0, SAMPLE), timeless),
  ];
  return {
    seconds: { total },
    digest: await digestOf(parts.filter(Boolean)),
    ...{ scores, loss, losses, answers, rows: rows?.slice(0, SAMPLE) },
    ...(vectors && { words: vectors.size, sample: sampleOf(vectors) }),
  };
}

const [script, library, task] = globalThis.process?.argv.slice(1) ?? [];
if (script?.endsWith("driver.js")) console.log(JSON.stringify(await drive(library, JSON.parse(task))));
