// BERT's tokenizer (Devlin et al. 2019) for printable ASCII. Words are runs of letters and digits, or single marks, and
// each is spelt with the longest piece that fits, again and again. The pieces lie in a hash table of 2^bits slots.
import { Ints } from "../pointer";


@unmanaged
export class Piece {
  /** Twice its length, plus 1 if it continues a word. An empty slot has 0. */
  kind: i32;
  spelling: usize;
  token: i32;
}

/** The slot that holds this piece, or else the empty one where it belongs. */
@inline
function slotOf(table: usize, bits: i32, spelling: usize, length: i32, continues: bool): Piece {
  const kind = 2 * length + <i32>continues;
  let hash = <u32>kind;
  for (let i = 0; i < length; i++) hash = (hash ^ load<u8>(spelling + i)) * 0x9e3779b1;
  let slot = hash >> (32 - bits);
  while (true) {
    const piece = changetype<Piece>(table + slot * offsetof<Piece>());
    if (!piece.kind || (piece.kind == kind && !memory.compare(piece.spelling, spelling, length))) return piece;
    slot = (slot + 1) & ((1 << bits) - 1);
  }
}

/** spelling[length] must stay where it is, and the table must keep an empty slot. */
export function addPiece(table: usize, bits: i32, spelling: usize, length: i32, continues: bool, token: i32): void {
  const piece = slotOf(table, bits, spelling, length, continues);
  piece.kind = 2 * length + <i32>continues;
  piece.spelling = spelling;
  piece.token = token;
}


@inline
function isAlphanumeric(byte: u32): bool {
  return byte - 0x30 < 10 || (byte | 0x20) - 0x61 < 26;
}

/**
 * Writes the tokens of text[n] to tokens[≤ n], and returns their number. It returns −1 if a word is longer than
 * `longestWord` or cannot be spelt. No piece is longer than `longestPiece`.
 */
export function splitText(
  tokens: Ints,
  text: usize,
  n: i32,
  table: usize,
  bits: i32,
  longestPiece: i32,
  longestWord: i32,
): i32 {
  let count = 0;
  for (let start = 0, end = 1; start < n; start = end++) {
    const first = load<u8>(text + start);
    if (first == 0x20) continue;
    if (isAlphanumeric(first)) while (end < n && isAlphanumeric(load<u8>(text + end))) end++;
    if (end - start > longestWord) return -1;
    for (let at = start, length = min(end - at, longestPiece); at < end;) {
      if (!length) return -1;
      const piece = slotOf(table, bits, text + at, length, at > start);
      if (piece.kind) {
        tokens[count++] = piece.token;
        at += length;
        length = min(end - at, longestPiece);
      } else length--;
    }
  }
  return count;
}
