// The lines of a block that has no columns. The cells of a table's row make one line.

import { rows } from "../constants.ts";
import { last, pairs, sorted, split } from "../lists.ts";
import { oneAboveAnother, type Piece, pieceOf, sideBySide } from "./pieces.ts";

const fromTheLeft = (pieces: Piece[]) => sorted(pieces, (each) => each.left);
const byHeight = (pieces: Piece[]) =>
  split(
    sorted(pieces, (each) => each.middle),
    (one, other) => other.middle - one.middle > one.size / 3,
  ).flatMap(fromTheLeft);

/** Where no clear row divides the pieces, they go from left to right, and downward where they share a width. */
export function rowsOf(block: Piece[]): Piece[] {
  return oneAboveAnother(block).flatMap((stratum) => {
    const across = fromTheLeft(stratum);
    const ordered = pairs(across).every((pair) => follows(...pair)) ? across : sideBySide(stratum).flatMap(byHeight);
    return split(ordered, (piece, other) => !follows(piece, other)).map((row) =>
      row.length > 1 ? pieceOf(row.flatMap((piece) => piece.words)) : row[0],
    );
  });
}

function follows(piece: Piece, other: Piece): boolean {
  const large = Math.max(piece.size, other.size);
  return (
    piece.level &&
    other.level &&
    Math.min(piece.size, other.size) > rows.LEAST_SIZE_RATIO * large &&
    Math.abs(last(piece.words).middle - other.words[0].middle) < rows.MOST_OFFSET * large &&
    other.left > piece.right - rows.MOST_OVERLAP * large
  );
}
