export { countWords, rehash } from "../word2vec/count";
export { enter, heapBase } from "../task";
