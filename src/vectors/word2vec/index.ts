export { type Corpus, type Word2vecOptions, type Word2vecResult, word2vec } from "./word2vec.js";
