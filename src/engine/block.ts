export type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export interface ArrayType<T extends NumberArray> {
  new (length: number): T;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** A typed array in a job's memory. A kernel receives its address. */
export class Block<T extends NumberArray = NumberArray> {
  constructor(
    readonly type: ArrayType<T>,
    readonly at: number,
    readonly length: number,
  ) {}

  get bytes(): number {
    return this.length * this.type.BYTES_PER_ELEMENT;
  }

  subarray(start: number, end: number = this.length): Block<T> {
    return new Block(this.type, this.at + start * this.type.BYTES_PER_ELEMENT, end - start);
  }
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}
