// In relvec/predict this stands in for word-table.ts, which would put every reader of tables into a page's bundle.
import { RelvecError } from "../../util/errors.js";

export async function readWordTable(file: File, columns: unknown): Promise<undefined> {
  if (!columns && !/\t|^\s*[[{]|^.*[,;]/.test(await file.slice(0, 4096).text())) return;
  throw new RelvecError(
    `${file.name} is a table, and relvec/predict reads only a plain list of words. ` +
      "Ship the vectors with `relvec embed`, or import loadModel from relvec.",
  );
}
