/** An array that the shell has allocated: only its address, with no length and no checks. */
@unmanaged
export class Pointer<T> {
  /** The address of an element. */
  @inline at(index: i32): usize {
    return changetype<usize>(this) + <usize>index * sizeof<T>();
  }

  /** The array from an element on. */
  @inline from(index: i32): Pointer<T> {
    return changetype<Pointer<T>>(this.at(index));
  }


  @inline @operator("[]") get(index: i32): T {
    return load<T>(this.at(index));
  }


  @inline @operator("[]=") set(index: i32, value: T): void {
    store<T>(this.at(index), value);
  }
}

export type Ints = Pointer<i32>;
export type Floats = Pointer<f32>;
export type Doubles = Pointer<f64>;
