import { checkModel, type Model } from "../model/model.js";
import type { Prediction, PredictOptions } from "../model/predictions.js";
import type { ModelVectors } from "../model/vocabulary.js";
import type { Pair } from "../pairs/pair.js";
import { PREDICT_OPTIONS, VECTOR_OPTIONS } from "../util/options.js";
import { checkOptions, pickOptions } from "../util/rules.js";
/** `model.predict`, optionally with other vectors. */
export async function predict<P extends Pair>(
  saved: Model,
  pairs: readonly P[],
  options: PredictOptions & ModelVectors = {},
): Promise<Prediction<P>[]> {
  checkOptions(options, { ...PREDICT_OPTIONS, ...VECTOR_OPTIONS });
  const model = checkModel(saved).using(options);
  try {
    return await model.predict(pairs, pickOptions(options, PREDICT_OPTIONS));
  } finally {
    if (model !== saved) await model.close();
  }
}
