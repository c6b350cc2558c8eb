import { fromBase64 } from "../platform/runtime.js";

/** One file of `assembly/modules`, compiled. The build writes these, with `K` as the kernels' signatures. */
export class Kernels<K> {
  declare readonly signatures: K;
  private readonly compiled = new Map<boolean, Promise<WebAssembly.Module>>();

  constructor(
    private readonly base64: string,
    private readonly memoryFlagsAt: number,
  ) {}

  /** Kernels use no atomics, so the shared and the unshared module differ in one byte: the memory import's flags. */
  compile(shared: boolean): Promise<WebAssembly.Module> {
    let module = this.compiled.get(shared);
    if (!module) {
      const bytes = fromBase64(this.base64);
      bytes[this.memoryFlagsAt] = shared ? 3 : 1;
      module = WebAssembly.compile(bytes);
      this.compiled.set(shared, module);
    }
    return module;
  }
}
