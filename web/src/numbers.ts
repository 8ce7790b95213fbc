import { range } from "./lists.ts";

export const clip = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
export const sigmoid = (value: number) => 1 / (1 + Math.exp(-value));
export const logit = (probability: number) => Math.log(probability / (1 - probability));
export const roundedUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;

/** A half goes to the even side, as in Python. */
export const round = (value: number) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** For positive definite matrices, which need no pivoting. */
export function solve(matrix: number[][], sums: number[]): number[] {
  let rows = matrix.map((row, index) => [...row, sums[index]]);
  for (const step of range(sums.length)) {
    const pivot = rows[step].map((value) => value / rows[step][step]);
    rows = rows.map((row, index) => (index === step ? pivot : row.map((value, at) => value - row[step] * pivot[at])));
  }
  return rows.map((row) => row[sums.length]);
}
