/** One row for each term of a job, as the vectors give it: not scaled or centred. */
export interface TermTable {
  dimensions: number;
  /** [terms × dimensions], zero for a term that was not found. */
  input: Float32Array;
  /** The output (context) vectors in the same shape, when they were asked for and there are any. */
  context?: Float32Array;
  /** 1 for each term that has a vector. */
  found: Uint8Array;
}
