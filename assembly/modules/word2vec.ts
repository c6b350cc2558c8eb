export { prepareSampling } from "../word2vec/sampling";
export { initialise, trainSpan, workerBytes } from "../word2vec/train";
export { enter, heapBase } from "../task";
