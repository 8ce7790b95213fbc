// Points are complex numbers, x + iy, so that a product turns them.

export type Point = [x: number, y: number];

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const scaled = (a: Point, factor: number): Point => [a[0] * factor, a[1] * factor];
export const times = (a: Point, b: Point): Point => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
export const dot = (a: Point, b: Point) => a[0] * b[0] + a[1] * b[1];
export const cross = (a: Point, b: Point) => a[0] * b[1] - a[1] * b[0];
export const over = (a: Point, b: Point): Point => [dot(b, a) / dot(b, b), cross(b, a) / dot(b, b)];
export const norm = (a: Point) => Math.sqrt(dot(a, a));
export const distance = (a: Point, b: Point) => norm(minus(a, b));
export const angle = (a: Point) => Math.atan2(a[1], a[0]);
export const heading = (radians: number): Point => [Math.cos(radians), Math.sin(radians)];
export const unit = (a: Point) => scaled(a, 1 / Math.max(norm(a), 1e-3));
export const between = (a: Point, b: Point, share = 0.5) => plus(a, scaled(minus(b, a), share));
export const total = (points: Point[]) => points.reduce(plus, [0, 0]);
