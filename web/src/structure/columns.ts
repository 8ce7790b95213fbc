// Finding gutters: stretches of white that run down between columns, and not between a table's cells.

import { columns as limits } from "../constants.ts";
import { last, least, mean, median, most, pairs, quantile, range, sorted, split, sum } from "../lists.ts";
import { isIndex, isProse, passagesOf } from "./paragraphs.ts";
import { oneAboveAnother, type Piece, sideBySide, spacesOf } from "./pieces.ts";
import { rowsOf } from "./rows.ts";
import { whiteRuns } from "./white-runs.ts";

const { ALIGNED, BESIDE, HEADING_GAP, MOSTLY, SURE_ROWS } = limits;

type Block = Piece[];

const widest = (rows: Block) => most(rows, (row) => row.width);
const singly = (rows: Block) => rows.map((row) => [row]);
const leadingAt = (strata: Block[], at: number) => strata[at][0].top - last(strata[at - 1]).bottom;

/** Blocks that have no columns within them. */
export function inReadingOrder(pieces: Block): Block[] {
  const strata = oneAboveAnother(pieces);
  if (pieces.length < 4 || (strata.length === pieces.length && pieces.length < 8)) return [pieces];
  const size = median(pieces.flatMap((each) => each.words.map(() => each.size)));
  let [blocks, done] = [[] as Block[], 0];
  for (const { first, end, parts } of sorted([...divisions(strata, size)], (each) => each.first)) {
    [blocks, done] = [[...blocks, strata.slice(done, first).flat(), ...parts.flatMap(inReadingOrder)], end];
  }
  return [...blocks, strata.slice(done).flat()].filter((block) => block.length);
}

/** Runs of strata that do not overlap, each with the parts that it falls into. */
function* divisions(strata: Block[], size: number) {
  const heights = strata.map((stratum) => (most(stratum, (each) => each.middle) - stratum[0].middle) / size + 1);
  const { runs, gaps, xOf } = whiteRuns(strata, heights, size);
  const [taken, tried] = [strata.map(() => false), strata.map(() => new Set<number>())];
  for (const run of runs) {
    const rows = range(run.end).slice(run.first);
    if (rows.some((row) => taken[row]) || mean(rows, (row) => tried[row].has(gaps[row][run.place])) > 0.5) continue;
    const clear = range(gaps[0].length).filter((place) => rows.every((row) => gaps[row][place] >= 0));
    for (const row of rows) for (const place of clear) tried[row].add(gaps[row][place]);

    // A short line at either end may belong to the wide text beyond, as a caption's last line or as a heading.
    const isStray = (at: number, outward: number) => {
      if (at + outward < 0 || at + outward >= strata.length || rows.length < 3 || strata[at].length > 1) return false;
      const distanceTo = (other: number) =>
        least(strata[other], (each) => Math.abs(each.middle - strata[at][0].middle));
      return distanceTo(at + outward) < distanceTo(at - outward) - ALIGNED * size;
    };
    const [first, end] = [run.first + Number(isStray(run.first, -1)), run.end - Number(isStray(run.end - 1, 1))];
    // Columns stand clear of what spans them. A river between justified words does not.
    const isTight = (seam: number) =>
      seam > 0 && seam < strata.length && leadingAt(strata, seam) < limits.LINE_GAP * size;
    if (sum(heights.slice(first, end)) < SURE_ROWS && [first, end].some(isTight)) continue;
    const parts = partsOf(strata.slice(first, end), xOf(run.place), size);
    if (!parts.length) continue;
    taken.fill(true, first, end);
    yield { first, end, parts };
  }
}

/** Sections that lie one above another, or else columns, or else rows of wrapped cells, or else nothing. */
function partsOf(strata: Block[], gutter: number, size: number): Block[] {
  const sections = sectionsOf(strata, gutter, size);
  if (sections.length > 1) return sections.some((section) => columnsOf(section, size).length > 1) ? sections : [];
  const [pieces, columns] = [sections[0], columnsOf(sections[0], size)];
  if (columns.length > 1) return columns;
  const sides = [pieces.filter((each) => each.left < gutter), pieces.filter((each) => each.left >= gutter)];
  if (strata.length < 4 || !sides.every((side) => side.length && isProse(rowsOf(side)))) return [];
  const leading = median(range(strata.length - 1).map((above) => leadingAt(strata, above + 1)));
  const rows = oneAboveAnother(pieces, leading + limits.ROW_GAP * size);
  return rows.length > 1 ? rows : [];
}

/** Running heads and feet stand apart, and so do columns that begin anew under a figure or a short heading. */
function sectionsOf(strata: Block[], gutter: number, size: number): Block[] {
  const [tops, bottoms] = [
    strata.map((each) => each[0].top),
    strata.map((each) => most(each, (piece) => piece.bottom)),
  ];
  const isOneLine = (at: number) => bottoms[at] - tops[at] < 1.2 * size;
  const gapAt = (at: number) => (at < strata.length ? (tops[at] - bottoms[at - 1]) / size : 0);
  const sidesAt = (at: number) => {
    const near = strata
      .slice(at, at + 2)
      .flat()
      .filter((each) => each.top < tops[at] + limits.NEARLY_LEVEL * size);
    return new Set(near.map((each) => each.left > gutter));
  };
  return split(strata, (_, stratum, at) => {
    if (gapAt(at) < HEADING_GAP) return false;
    const isInAMargin = (at === 1 && isOneLine(0)) || (at === strata.length - 1 && isOneLine(at));
    const isHeading = isOneLine(at) && gapAt(at + 1) > HEADING_GAP && !sidesAt(at).has(true);
    return (
      (isInAMargin && gapAt(at) > limits.MARGINAL_GAP) ||
      (gapAt(at) > limits.SECTION_GAP && sidesAt(at).size === 2) ||
      (isHeading && stratum[0].size > limits.LARGER * size && sidesAt(at + 1).size === 2)
    );
  }).map((section) => section.flat());
}

function columnsOf(pieces: Block, size: number): Block[] {
  const slabs = sideBySide(pieces);
  for (const cut of range(Math.min(slabs.length, limits.MOST_INDEX_SLABS)).slice(1)) {
    const sides = [slabs.slice(0, cut).flat(), slabs.slice(cut).flat()];
    if (sides.every((side) => isIndex(rowsOf(side)))) return sides;
  }
  return split(withTheirMarkers(slabs), (left, right) => areColumns(rowsOf(left), rowsOf(right), size)).map((each) =>
    each.flat(),
  );
}

/** A slab without words joins the nearer of its neighbours. */
function withTheirMarkers(slabs: Block[]): Block[] {
  const gaps = [
    Infinity,
    ...pairs(slabs).map(([slab, after]) => after[0].left - most(slab, (each) => each.right)),
    Infinity,
  ];
  const lettersIn = ({ words }: Piece) => sum(words, ({ text }) => text.match(/\p{L}/gu)?.length ?? 0);
  const joints = slabs.map((slab, at) =>
    quantile(slab.map(lettersIn), 3 / 4) < limits.FEWEST_LETTERS ? at + Number(gaps[at + 1] < gaps[at]) : -1,
  );
  return split(slabs, (_, __, at) => !joints.includes(at)).map((each) => each.flat());
}

/** A table's cells begin level with one another, row after row. Columns take no notice of each other. */
function areColumns(left: Block, right: Block, size: number): boolean {
  if (!isGutter(left, right, size)) return false;
  const sides = sorted([left, right], widest);
  const prose = sides.map(isProse);
  const [narrow, wide] = sides.map((side, at) => (prose[at] ? passagesOf(side) : singly(side)));
  if (prose[0] && prose[1]) {
    const level = Math.min(shareLevel(narrow, wide, size, false), shareLevel(wide, narrow, size, false));
    return Math.min(narrow.length, wide.length) < 3 || level < MOSTLY;
  }
  const isWide = (side: Block) => median(side.map((each) => each.width)) > limits.WIDE_COLUMN * size;
  if (!prose[0] && ((!prose[1] && !sides.every(isWide)) || areTerms(sides[0], sides[1], size))) return false;
  return Math.min(left.length, right.length) > 2 && shareLevel(narrow, wide, size, true) < MOSTLY;
}

/** Even if their descriptions fill their lines as prose does. Unlike a side bar, they keep pace to the end. */
function areTerms(narrow: Block, wide: Block, size: number): boolean {
  return (
    widest(narrow) < limits.SLIM * widest(wide) &&
    last(narrow).middle > wide.slice(-3)[0].middle - ALIGNED * size &&
    shareLevel(singly(narrow), singly(wide), size, false) >= limits.NEARLY_ALL
  );
}

/** Spaces line up by chance too, in justified or monospaced type, but not for long or much wider than the rest. */
function isGutter(left: Block, right: Block, size: number): boolean {
  const [top, bottom] = [
    Math.max(left[0].top, right[0].top) - size,
    Math.min(last(left).bottom, last(right).bottom) + size,
  ];
  const rows = least([left, right], (side) => sum(side, ({ middle }) => top < middle && middle < bottom));
  if (rows < 2 || rows >= SURE_ROWS) return rows >= 2;
  const [edge, spaces] = [least(right, (row) => row.left), [...left, ...right].flatMap(spacesOf)];
  const isFlush = 2 * sum(right, (row) => row.left < edge + ALIGNED * size) >= right.length;
  const needed = Math.max(((spaces.length ? median(spaces) : 0) * SURE_ROWS) / (rows + 3), size / (rows - 1));
  return isFlush && edge - most(left, (row) => row.right) > needed;
}

/** Of the passages, those that begin level with one of the others, stand centred beside one, or head one. */
function shareLevel(passages: Block[], others: Block[], size: number, centred: boolean): number {
  const places = (rows: Block) => [rows[0].middle, ...(centred ? [(rows[0].middle + last(rows).middle) / 2] : [])];
  const isNear = (marks: number[], place: number, reach: number) =>
    marks.some((mark) => Math.abs(mark - place) < reach * size);
  const [starts, lines] = [others.flatMap(places), others.flat().map((row) => row.middle)];
  return mean(
    passages,
    (each) =>
      places(each).some((place) => isNear(starts, place, ALIGNED)) ||
      (!isNear(lines, each[0].middle, BESIDE) && isNear(starts, each[0].middle + size, BESIDE)),
  );
}
