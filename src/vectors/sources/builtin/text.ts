/** The built-in vectors, as base64. */
export async function loadText(): Promise<Pick<string, "slice">> {
  return (await import("../../../generated/wordnet.js")).default;
}
