/** A user's text as it stands in a message: quoted, escaped and short. */
export function quote(text: string): string {
  if (text.length <= 60) return JSON.stringify(text);
  // IRIs differ at their ends.
  return JSON.stringify(/^<?\w+:\/\//.test(text) ? `${text.slice(0, 25)}…${text.slice(-35)}` : `${text.slice(0, 60)}…`);
}

/** The last part of an IRI. Other text stays as it is. */
export function lastPart(name: string): string {
  return name.replace(/^<?\w+:\/\/\S*[/#]([^\s/#>]+)\/?>?$/, "$1");
}

/** Terms or relations as a message lists them: IRIs by their last parts, unless two would then look alike. */
export function quoteNames(names: readonly string[]): string {
  const short = names.map(lastPart);
  return (new Set(short).size === new Set(names).size ? short : names).map(quote).join(", ");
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
