import { builtin } from "../platform/runtime.js";

/** Hex is longer than base64, but gzips a quarter smaller, since equal bytes stay equal letters. */
function fromHex(text: string): Uint8Array<ArrayBuffer> {
  if (builtin) return builtin("node:buffer").Buffer.from(text, "hex");
  return new Uint8Array(text.length / 2).map((_, i) => Number.parseInt(text.slice(2 * i, 2 * i + 2), 16));
}

/** One file of `assembly/modules`, compiled. The build writes these, with `K` as the kernels' signatures. */
export class Kernels<K> {
  declare readonly signatures: K;
  private readonly compiled = new Map<boolean, Promise<WebAssembly.Module>>();

  constructor(
    private readonly hex: string,
    private readonly memoryFlagsAt: number,
  ) {}

  /** Kernels use no atomics, so the shared and the unshared module differ in one byte: the memory import's flags. */
  compile(shared: boolean): Promise<WebAssembly.Module> {
    let module = this.compiled.get(shared);
    if (!module) {
      const bytes = fromHex(this.hex);
      bytes[this.memoryFlagsAt] = shared ? 3 : 1;
      module = WebAssembly.compile(bytes);
      this.compiled.set(shared, module);
    }
    return module;
  }
}
