import { bound } from "../../util/arrays.js";
import { checkArrays, demand, isWithin, type ModelSizes } from "../check.js";
import type { Fitted } from "../learner.js";
import type { SpaceSettings } from "./space.js";

/** Far above any that `learnSpace` makes. They bound the memory of placing pairs. */
const MOST = { anchors: 2 ** 16, neighbours: 256, components: 1024 };
/** Of words, in a clustering of mentions. */
const BLOCKS = 2;

export function checkCentroids({ settings, arrays }: Fitted, { dimensions, relations }: ModelSizes): void {
  const { layout, termWidth, neighbours, swapped, k } = settings as SpaceSettings & { k: number };
  const ofWords = arrays.blockBases ? arrays.blockBases.length / dimensions : 0;
  const built =
    ofWords + { head: termWidth, joined: 2 * termWidth, offset: termWidth, features: 3 * termWidth + 1 }[layout];
  const learnt = layout === "features";
  const whole = arrays.contextMean ? 2 * dimensions : dimensions;
  const width = learnt ? arrays.centroids.length / k : built;
  const anchors = arrays.smoothed ? arrays.smoothed.length / width : 0;
  demand(
    (arrays.groups ? bound(arrays.groups as Int32Array) : k) === relations && isWithin(built, 1, Infinity),
    "its shape",
  );
  demand(isWithin(ofWords / BLOCKS, 0, learnt ? MOST.components : 0), "its shape");
  demand(learnt ? isWithin(termWidth, 1, MOST.components) : termWidth === dimensions, "its shape");
  demand(!learnt || isWithin(width, 1, MOST.components), "its shape");
  demand(isWithin(anchors, 0, MOST.anchors), "its number of anchors");
  demand(!arrays.smoothed || isWithin(neighbours, 1, Math.min(anchors, MOST.neighbours)), "its number of neighbours");
  demand(swapped === undefined || swapped === true, "its order of terms");
  checkArrays(arrays, {
    centroids: k * width,
    groups: "groups" in arrays && { length: k, below: relations },
    wordCentre: ofWords > 0 && dimensions,
    blockMeans: ofWords > 0 && BLOCKS * dimensions,
    blockBases: ofWords > 0 && ofWords * dimensions,
    blockWeights: ofWords > 0 && BLOCKS,
    inputMean: (learnt || "inputMean" in arrays) && dimensions,
    contextMean: learnt && "contextMean" in arrays && dimensions,
    termMean: learnt && whole,
    termBasis: learnt && termWidth * whole,
    weights: learnt && 5 + termWidth,
    pairMean: learnt && built,
    pairBasis: learnt && width * built,
    smoothed: learnt && "smoothed" in arrays && anchors * width,
    anchors: learnt && "anchors" in arrays && anchors * width,
  });
}
