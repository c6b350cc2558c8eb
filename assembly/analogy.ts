// "a is to b as c is to what?"
import { Floats } from "./pointer";
import { axpy, dot, normalise, row } from "./vector";

export enum AnalogyScore {
  offset,
  additive,
  multiplicative,
}

/** Keeps the multiplicative method from dividing by zero; Levy and Goldberg's value. */
const EPSILON: f32 = 0.001;

/** question[4 × n] holds a, b, c and zeros. Makes the last b − a + c, and then all four unit vectors. */
export function poseQuestion(question: usize, n: i32): void {
  for (let i = 0; i < 3; i++) axpy(row(question, 3, n), i == 0 ? -1 : 1, row(question, i, n), n);
  for (let i = 0; i < 4; i++) normalise(row(question, i, n), row(question, i, n), n);
}

/** scores[count] of answers[count × n], which become unit vectors. */
export function scoreAnswers(
  scores: Floats,
  answers: usize,
  question: usize,
  method: AnalogyScore,
  count: i32,
  n: i32,
): void {
  for (let i = 0; i < count; i++) {
    const answer = row(answers, i, n);
    normalise(answer, answer, n);
    // Gábor et al. 2017, equation 1.
    if (method == AnalogyScore.offset) {
      scores[i] = dot(answer, row(question, 3, n), n);
      continue;
    }
    const a = dot(answer, question, n);
    const b = dot(answer, row(question, 1, n), n);
    const c = dot(answer, row(question, 2, n), n);
    // Their equation 2.
    if (method == AnalogyScore.additive) scores[i] = b - a + c;
    // Levy and Goldberg 2014, equation 4, with each cosine moved to 0 … 1.
    else scores[i] = (((1 + b) / 2) * ((1 + c) / 2)) / ((1 + a) / 2 + EPSILON);
  }
}
