// A model as bytes. docs/reference/model-file.md has the layout.
import { type ArrayType, bytesOf, type NumberArray } from "../engine/block.js";
import { RelvecError } from "../util/errors.js";

const MAGIC = "\x89relvec\n";
export const FORMAT_VERSION = 2;
// Offsets of the u32 fields that follow the magic number.
const VERSION = 8;
const CHECKSUM = 12;
const SIZE = 16;
const TEXT_SIZE = 20;
export const HEADER_BYTES = 24;

const TYPES: Record<string, ArrayType<NumberArray>> = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
};

/** Stands in the JSON for a typed array. `at` counts from the end of the JSON's padding. */
interface ArrayEntry {
  $type: string;
  at: number;
  length: number;
}

const padded = (size: number): number => Math.ceil(size / 8) * 8;

/** `content` is JSON in which any value may be a typed array. */
export function encodeModel(content: object): Uint8Array<ArrayBuffer> {
  const arrays = new Map<NumberArray, ArrayEntry>();
  let end = 0;
  const json = JSON.stringify(content, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as NumberArray;
    if (!arrays.has(array)) {
      const $type = Object.keys(TYPES).find((name) => array instanceof TYPES[name]) as string;
      arrays.set(array, { $type, at: end, length: array.length });
      end += padded(array.byteLength);
    }
    return arrays.get(array);
  });
  const text = new TextEncoder().encode(json);
  const start = HEADER_BYTES + padded(text.length);
  const bytes = new Uint8Array(start + end);
  bytes.set([...MAGIC].map((character) => character.charCodeAt(0)));
  bytes.set(text, HEADER_BYTES);
  for (const [array, { at }] of arrays) bytes.set(bytesOf(array), start + at);
  const fields = new DataView(bytes.buffer);
  fields.setUint32(VERSION, FORMAT_VERSION, true);
  fields.setUint32(SIZE, bytes.length, true);
  fields.setUint32(TEXT_SIZE, text.length, true);
  fields.setUint32(CHECKSUM, crc32(bytes.subarray(SIZE)), true);
  return bytes;
}

export function startsAsModel(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, VERSION)) === MAGIC;
}

/** Refuses, from its first bytes, what is not a model or is too new. */
export function checkStart(bytes: Uint8Array, name: string): void {
  if (!bytes.length || String.fromCharCode(...bytes.subarray(0, VERSION)) !== MAGIC.slice(0, bytes.length)) {
    const cause = bytes.length ? "it does not start as one does" : "it is empty";
    throw new RelvecError(`${name} is not a relvec model: ${cause}. Make one with "relvec train TRIPLES -o MODEL".`);
  }
  if (bytes.length < HEADER_BYTES) throw damaged(name, "it ends within its header");
  const version = new DataView(bytes.buffer, bytes.byteOffset).getUint32(VERSION, true);
  if (version > FORMAT_VERSION) {
    throw new RelvecError(
      `${name} has model format ${version}, and this relvec reads formats up to ${FORMAT_VERSION}. Update relvec.`,
    );
  }
  if (!version) throw damaged(name, "it has no format version");
}

export function decodeModel(bytes: Uint8Array, name: string): unknown {
  checkStart(bytes, name);
  const fields = new DataView(bytes.buffer, bytes.byteOffset);
  const [checksum, size, textSize] = [CHECKSUM, SIZE, TEXT_SIZE].map((at) => fields.getUint32(at, true));
  if (size !== bytes.length) throw damaged(name, `it has ${bytes.length} bytes, and should have ${size}`);
  if (checksum !== crc32(bytes.subarray(SIZE))) throw damaged(name, "its checksum is wrong");
  const start = HEADER_BYTES + padded(textSize);
  // Format 1 may name one array twice. Nothing else can make the arrays larger than the file.
  const arrays = new Map<string, NumberArray>();
  let room = size - start;
  const revive = (value: unknown): unknown => {
    if (typeof value !== "object" || !value || Array.isArray(value)) return value;
    if (!("$type" in value)) return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, revive(own)]));
    const { $type, at, length } = value as ArrayEntry;
    const key = `${$type} ${at} ${length}`;
    if (arrays.has(key)) return arrays.get(key);
    const own = length * TYPES[$type].BYTES_PER_ELEMENT;
    room -= own;
    if (![at, length, room, size - start - at - own].every((n) => Number.isInteger(n) && n >= 0))
      throw new RangeError();
    const array = new TYPES[$type](length);
    bytesOf(array).set(bytes.subarray(start + at, start + at + own));
    arrays.set(key, array);
    return array;
  };
  try {
    return revive(JSON.parse(new TextDecoder().decode(bytes.slice(HEADER_BYTES, HEADER_BYTES + textSize))));
  } catch {
    throw damaged(name, "its description cannot be read");
  }
}

export function damaged(name: string, cause: string): RelvecError {
  return new RelvecError(`The model ${name} is damaged: ${cause}. Copy it again, or train it again.`);
}

/** The CRC-32 of zlib, which browsers do not offer. */
function crc32(bytes: Uint8Array): number {
  const table = new Int32Array(256).map((_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
    return byte;
  });
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
