/** `1-3,7`. Vault allows a metadata value 512 bytes, which a plain list of versions can outgrow. */
export function formatRanges(numbers: readonly number[]): string {
  const ranges: [number, number][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(',') || 'none';
}

export const inRanges = (text: string, number: number): boolean =>
  text.split(',').some((range) => {
    const [from, to = from] = range.split('-');
    return Number(from) <= number && number <= Number(to);
  });
