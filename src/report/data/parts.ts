// A report's data as JSON in many small parts, since a browser reads a large one in one long task.

const PART = 2500;

/** The first part is the data, with the places of the parts that hold each long array. */
export function toParts(data: object): string[] {
  const parts = [""];
  parts[0] = JSON.stringify(data, (_, value) => {
    if (!Array.isArray(value) || value.length <= PART) return value;
    const first = parts.length;
    for (let at = 0; at < value.length; at += PART) parts.push(JSON.stringify(value.slice(at, at + PART)));
    return { firstPart: first, endPart: parts.length };
  });
  return parts;
}

/** The parts are read one at a time, and `pause` is awaited after each. */
export async function fromParts<Data>([data, ...parts]: { text: string }[], pause: () => unknown): Promise<Data> {
  const arrays: unknown[][] = [[]];
  for (const part of parts) {
    arrays.push(JSON.parse(part.text));
    await pause();
  }
  const joined = (first: number, end: number) => arrays[0].concat(...arrays.slice(first, end));
  return JSON.parse(data.text, (_, value) => (value?.firstPart ? joined(value.firstPart, value.endPart) : value));
}
