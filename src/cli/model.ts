import { loadModel, type Model } from "../model/model.js";
import type { Session } from "./session.js";
import { type VectorFlags, vectorInputs, vectorOptions } from "./vectors.js";

export function saveModel(session: Session, model: Model, path: string): Promise<void> {
  return session.write(path, model.toBytes({ path }));
}

export function openModel(session: Session, path: string, flags: VectorFlags): Promise<Model> {
  return session.timed("load", async () => {
    const model = await loadModel(path, { ...session.options, ...(await vectorOptions(flags)) });
    const { vectors, contextVectors, vectorWords } = model.content.recipe;
    const own = {
      vectors: vectors.map(({ name }) => name),
      contextVectors: contextVectors?.name,
      vectorWords: vectorWords?.name,
    };
    session.protect(vectorInputs(own));
    return model;
  });
}
