import type { Grid } from "../grids.ts";

export interface Run {
  row: number;
  start: number;
  end: number;
}

/** A mask's marked stretches, grouped by what they touch, in the order of their first cells. */
export function components({ data, width, height }: Grid, diagonally: boolean): Run[][] {
  const [runs, parents, reach] = [[] as Run[], [] as number[], Number(diagonally)];
  const rootOf = (run: number) => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (let row = 0, above = 0; row < height; row++) {
    const [line, first] = [data.subarray(row * width, (row + 1) * width), runs.length];
    for (let start = line.indexOf(1), end; start >= 0; start = line.indexOf(1, end)) {
      for (end = start; end < width && line[end];) end++;
      const run = runs.push({ row, start, end }) - 1;
      parents.push(run);
      while (above < first && runs[above].end + reach <= start) above++;
      for (let other = above; other < first && runs[other].start < end + reach; other++) {
        parents[rootOf(run)] = rootOf(other);
      }
    }
    above = first;
  }
  const groups = new Map<number, Run[]>();
  runs.forEach((run, index) => groups.get(rootOf(index))?.push(run) ?? groups.set(rootOf(index), [run]));
  return [...groups.values()];
}
