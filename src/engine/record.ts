import { type ArrayType, Block, bytesOf, type NumberArray } from "./block.js";

/** What a kernel can be given. A block stands for its address, and `undefined` for a null pointer. */
export type Value = number | boolean | Block | undefined;

export function toNumber(value: Value): number {
  return value instanceof Block ? value.at : Number(value ?? 0);
}

/** The layout of an unmanaged class of assembly/, with `F` as its fields. The build writes these. */
export class RecordType<F extends Record<string, Value>> {
  constructor(
    /** The class's `offsetof`, and so the distance between records in an array. */
    readonly bytes: number,
    readonly fields: Record<keyof F, { offset: number; type: ArrayType<NumberArray> }>,
  ) {}

  /** The bytes of these records, one after the other. */
  encode(records: F[]): Uint8Array {
    const bytes = new Uint8Array(records.length * this.bytes);
    for (const [index, record] of records.entries()) {
      for (const [name, { offset, type }] of Object.entries(this.fields)) {
        const value = new type(1).fill(toNumber(record[name]));
        bytes.set(bytesOf(value), index * this.bytes + offset);
      }
    }
    return bytes;
  }

  /** One record of an array. */
  at(records: Block, index: number): Block<Uint8Array> {
    return new Block(Uint8Array, records.at + index * this.bytes, this.bytes);
  }

  /** One field of a record, to read or to write. */
  field(record: Block, name: keyof F): Block {
    const { offset, type } = this.fields[name];
    return new Block(type, record.at + offset, 1);
  }
}
