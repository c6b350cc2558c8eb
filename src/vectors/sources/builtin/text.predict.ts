// In relvec/predict this stands in for text.ts, whose import would put megabytes into a page's bundle.
import { readBytes } from "../../../platform/source.js";

export async function loadText(): Promise<string> {
  const module = new TextDecoder().decode(await readBytes(new URL("./playground/wordnet.js", import.meta.url)));
  const text = module.split('"').find((part) => part.length > 1 << 20);
  if (text) return text;
  throw new Error("the server sent something else for wordnet.js");
}
