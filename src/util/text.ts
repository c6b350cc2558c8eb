/** A user's text as it stands in a message: quoted, escaped and short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** "1 pair", "5,834 pairs". Intl would cost a small job a tenth of its time to load. */
export function count(n: number, noun?: string): string {
  const digits = String(n).replace(/\B(?=(\d{3})+$)/g, ",");
  return noun ? `${digits} ${noun}${n === 1 ? "" : "s"}` : digits;
}

/** To the four decimals that rows show. */
export function rounded(value: number): number {
  return Math.round(value * 1e4) / 1e4 || 0;
}
