import { loadModel, type Model } from "../model/model.js";
import type { ModelVectors } from "../model/vocabulary.js";
import { VECTOR_OPTIONS } from "../util/options.js";
import type { Session } from "./session.js";

export function saveModel(session: Session, model: Model, path: string): Promise<void> {
  return session.write(path, model.toBytes({ path }));
}

export function openModel(session: Session, path: string): Promise<Model> {
  return session.timed("load", async () => {
    const model = await loadModel(path, await session.options<ModelVectors>(VECTOR_OPTIONS));
    const { vectors, contextVectors, vectorWords } = model.content.recipe;
    session.protect([...vectors, contextVectors, vectorWords].flatMap((source) => source?.name ?? []));
    session.addLabels([...model.content.labels, ...(model.content.recipe.terms ?? [])]);
    return model;
  });
}
