export type { Pair } from "./pair.js";
