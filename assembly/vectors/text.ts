// Rows of a text vector file. Fields are parted by blanks: space, tab, CR or LF. Other white space belongs to words.

const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);


@inline
function isBlank(byte: u32): bool {
  return byte == 0x20 || byte == 0x09 || byte == 0x0d || byte == 0x0a;
}

/** One bit for each blank among 16 bytes: a blank, and nothing else, is found in the table at its own low four bits. */
@inline
function blankBits(bytes: v128): u32 {
  const table = i8x16(0x20, 0, 0, 0, 0, 0, 0, 0, 0, 0x09, 0x0a, 0, 0, 0x0d, 0, 0);
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.swizzle(table, v128.and(bytes, i8x16.splat(15)))));
}

/**
 * Returns the address of the first `lineEnd` byte from `text` on, which must exist, and stores the number of fields
 * before it in fields[1]. It reads up to 31 bytes further.
 */
export function scanLine(fields: usize, text: usize, lineEnd: i32): usize {
  const ends = i8x16.splat(<i8>lineEnd);
  let count: u32 = 0;
  let afterBlank: u32 = 1;
  while (true) {
    const low = v128.load(text);
    const high = v128.load(text, 16);
    const blanks = blankBits(low) | (blankBits(high) << 16);
    const starts = ~blanks & ((blanks << 1) | afterBlank);
    if (v128.any_true(v128.or(i8x16.eq(low, ends), i8x16.eq(high, ends)))) {
      const length = ctz<u32>(i8x16.bitmask(i8x16.eq(low, ends)) | (i8x16.bitmask(i8x16.eq(high, ends)) << 16));
      store<u32>(fields, count + popcnt<u32>(starts & ((1 << length) - 1)));
      return text + length;
    }
    count += popcnt<u32>(starts);
    afterBlank = blanks >> 31;
    text += 32;
  }
}

/** x · 10^exponent, correctly rounded for the exponents of ±22 that files hold in practice. */
@inline
function shifted(x: f64, exponent: i32): f64 {
  for (; exponent < -22; exponent += 22) x /= 1e22;
  for (; exponent > 22; exponent -= 22) x *= 1e22;
  const power = load<f64>(POWERS_OF_TEN + ((<usize>abs(exponent)) << 3));
  return exponent < 0 ? x / power : x * power;
}

/**
 * Reads `n` fields into values[n]. The text must hold that many, and a blank after them. Returns 0, or the address of
 * the first field that is not a decimal number within the range of f32.
 */
export function parseValues(values: usize, text: usize, n: i32): usize {
  const FULL: i64 = 100_000_000_000_000_000;
  for (; n > 0; n--, values += 4, text++) {
    while (isBlank(load<u8>(text))) text++;
    const field = text;
    const negative = <u32>(load<u8>(text) == 0x2d);
    text += negative | (<u32>(load<u8>(text) == 0x2b));
    let first = text;
    let mantissa: i64 = 0;
    let exponent = 0;
    let digit: u32;
    for (; (digit = <u32>load<u8>(text) - 0x30) < 10; text++) {
      if (mantissa < FULL) mantissa = mantissa * 10 + digit;
      else exponent++;
    }
    if (load<u8>(text) == 0x2e) {
      first++;
      for (text++; (digit = <u32>load<u8>(text) - 0x30) < 10; text++) {
        if (mantissa >= FULL) continue;
        mantissa = mantissa * 10 + digit;
        exponent--;
      }
    }
    if (text == first) return field;
    if ((load<u8>(text) | 0x20) == 0x65) {
      const sign = load<u8>(++text);
      if (sign == 0x2d || sign == 0x2b) text++;
      let written = 0;
      for (first = text; (digit = <u32>load<u8>(text) - 0x30) < 10; text++)
        written = min(written * 10 + <i32>digit, 999);
      if (text == first) return field;
      exponent += sign == 0x2d ? -written : written;
    }
    const value = <f32>shifted(<f64>mantissa, exponent);
    if (!isBlank(load<u8>(text)) || value == Infinity) return field;
    store<u32>(values, reinterpret<u32>(value) | (negative << 31));
  }
  return 0;
}
