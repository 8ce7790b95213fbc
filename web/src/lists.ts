// What Python has built in for lists.

type Value<T> = (item: T, index: number) => number | boolean;

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);
export const last = <T>(items: readonly T[]) => items[items.length - 1];
export const pairs = <T>(items: readonly T[]) => items.slice(1).map((item, index): [T, T] => [items[index], item]);

export const sum = <T>(items: readonly T[], value: Value<T> = Number) =>
  items.reduce((total, item, index) => total + Number(value(item, index)), 0);
export const mean = <T>(items: readonly T[], value: Value<T> = Number) => sum(items, value) / items.length;
export const least = <T>(items: readonly T[], value: (item: T) => number = Number) =>
  items.reduce((best, item) => Math.min(best, value(item)), Infinity);
export const most = <T>(items: readonly T[], value: (item: T) => number = Number) =>
  items.reduce((best, item) => Math.max(best, value(item)), -Infinity);

/** Stable. Later keys break the ties of earlier ones. */
export const sorted = <T>(items: readonly T[], ...keys: ((item: T) => number)[]) =>
  items.toSorted((one, other) => keys.reduce((order, key) => order || key(one) - key(other), 0));

/** The value that has that share of the others below it. */
export const quantile = (values: number[], share: number) => sorted(values, Number)[Math.floor(values.length * share)];

export function median(values: number[]): number {
  const ordered = sorted(values, Number);
  return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
}

export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** Cuts a list before each item of which `begins` holds. */
export function split<T>(items: readonly T[], begins: (before: T, item: T, index: number) => boolean): T[][] {
  const groups: T[][] = [];
  items.forEach((item, index) => {
    if (!index || begins(items[index - 1], item, index)) groups.push([]);
    last(groups).push(item);
  });
  return groups;
}
