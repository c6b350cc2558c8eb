// How many edges a graph can lack, at most (the best-bin estimate of Garg et al. 2021).
import { Floats } from "../pointer";

/**
 * Missing edges would score as hidden ones do, so at no threshold can they be more than the candidates that pass it.
 * hidden[hiddenCount] and open[openCount] are the calibrator's probabilities, highest first, for hidden edges and for
 * the candidates of a search. Returns the least bound on the ratio of such candidates to such hidden edges.
 */
export function estimateMissing(hidden: Floats, hiddenCount: i32, open: Floats, openCount: i32): f32 {
  let least: f32 = Infinity;
  // At the very top, the calibrator may have learnt the hidden edges by heart.
  for (let i = hiddenCount / 5, passed = 0; i < hiddenCount; i++) {
    while (passed < openCount && open[passed] >= hidden[i]) passed++;
    // A sample's count may be low by chance.
    const margin: f32 = 2 + sqrt(<f32>passed);
    least = min(least, (<f32>passed + margin) / <f32>(i + 1));
  }
  return least;
}
