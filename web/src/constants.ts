// Written by tools/write_constants.py, from the Python modules of these names. Do not edit.

export const alphabet = {
  EAST_ASIAN: "〓",
  OTHER_SCRIPT: "￼",
  UNSPELLED: "〓￼",
  GATHERED: "﷐",
};

export const architecture = {
  SIDE_MULTIPLE: 32,
};

export const arcs = {
  FARTHEST_CENTRE: 2,
  MOST_SCATTER: 0.45,
};

export const arrays = {
  PIXEL_ZERO: 128,
};

export const bands = {
  RUNGS: 13,
};

export const characters = {
  WORTH_CLASSIFYING: 0.03,
  SURE_FRAME: 0.5,
  SMOOTHING: 5,
  UNSPELLED_PITCH: 3,
};

export const columns = {
  STEP: 0.125,
  MOST_STEPS: 4000,
  SURE_ROWS: 8,
  MOSTLY: 0.7,
  NEARLY_ALL: 0.9,
  SLIM: 0.6,
  WIDE_COLUMN: 8,
  ALIGNED: 0.3,
  BESIDE: 0.8,
  HEADING_GAP: 1.2,
  MARGINAL_GAP: 1.7,
  SECTION_GAP: 3.2,
  ROW_GAP: 0.4,
  LINE_GAP: 0.85,
  NEARLY_LEVEL: 1.0,
  LARGER: 1.15,
  MOST_INDEX_SLABS: 5,
  FEWEST_LETTERS: 4,
};

export const eastAsianReader = {
  FRAME: 4,
  WORTH_NAMING: 0.01,
};

export const engine = {
  TILE: 2048,
  OVERLAP: 64,
  TALL_IN_A_GLANCE: 0.35,
  MOST_HALVINGS: 2,
  HALVED_AGAIN: 4,
  DISTRUST: 4,
};

export const glance = {
  FAINT: 0.1,
  TEXT: 1,
  SMALL_TEXT: 2,
  SURROUNDINGS: 3,
  GRID: 8,
  WIDTHS: [1, 1.5, 2, 3, 5],
};

export const layout = {
  CELL: 4,
  MAP_STRIDE: 2,
  REGION: 0,
  AFFINITY: 4,
  SHAPE: 8,
  USUAL_HEIGHT: 24.0,
  CORE_INSET: 0.12,
  STRIP_GAP: 8,
  READER_REGION: 0,
  READER_UPSIDE_DOWN: 1,
  READER_FIT: 2,
  READER_CLASSES: 5,
};

export const lineReader = {
  OTHER_SCRIPT: "￼",
  TILE: 16384,
  OVERLAP: 128,
  ROW_WIDTH: 12000,
  HOPELESS: 0.01,
  WORTH_A_SECOND_READING: 0.3,
  STRETCHES: [0.55, 1.5],
  SHORT_LINE_DOUBT: 0.8,
  LEAST_SURE_LINE: 3,
  SEEN_FRAMES: 5,
};

export const modelFolders = {
  FORMAT_VERSION: 2,
  DESCRIPTION_FILE: "model.json",
};

export const naming = {
  AT_ONCE: 64,
  NEGLIGIBLE: 10,
};

export const paragraphs = {
  FARTHEST: 3.2,
  USUAL_LEADING: 1.6,
  TABLE_LEADING: 2.8,
  WIDER_LEADING: 1.25,
  OTHER_SIZE: 1.3,
  INDENT: 0.7,
  SLACK: 1.0,
  CELL_GAP: 1.5,
  NARROWEST_PROSE: 7,
  FEWEST_WORDS: 2,
  LEAST_PLAIN: 0.6,
  FEWEST_ENTRIES: 6,
  LEAST_ORDERED: 0.75,
  MARKER: "[•·▪◦–—*-]|\\(?(\\d{1,2}|[a-z]|[ivx]{2,4})\\)|\\d{1,2}\\.|\\[\\d+\\]",
};

export const pieces = {
  WIDEST_SPACE: 0.5,
  HALF_A_LETTER: 0.24,
  HALF_A_SQUARE: 0.42,
  LEVEL: 0.2,
  MOST_DRIFT: 0.05,
};

export const rejoining = {
  WIDEST_GAP: 0.7,
  MOST_OFFSET: 0.35,
  LEAST_HEIGHT_RATIO: 0.6,
  LEAST_COSINE: 0.97,
  SHORT: 2.5,
  END: 2,
};

export const routing = {
  EAST_ASIAN: "〓",
  MUCH_TEXT: 400,
  SAMPLED: 12,
  GLIMPSE: 3,
  WORTH_A_GLIMPSE: 9,
  TRUST_LENGTH: 3,
  SEEN: 0.1,
  SURE: 0.85,
  FEW_LETTERS: 4,
  AMONG_FEW: 0.6,
  AMONG_MANY: 0.1,
};

export const row = {
  STRIP_GAP: 8,
  END_MARGIN: 0.22499999999999998,
};

export const rows = {
  MOST_OFFSET: 0.45,
  MOST_OVERLAP: 0.5,
  LEAST_SIZE_RATIO: 0.55,
};

export const spacing = {
  NARROWEST_TAB: 0.8,
  SURE_TAB: 2.5,
  SHARED: 0.5,
  MOST_UNEVEN: 0.16,
  NARROWEST_SPACE: 1.8,
  FEWEST_WORDS: 3,
};

export const stripWords = {
  STRIP_TEXT_HEIGHT: 24,
  UNSPELLED: "〓￼",
  FIT_REACH: 5,
  USUAL_PITCH: 3.5999999999999996,
  REACH_BOUNDS: [0.5, 1.3],
  REACH_INTO_A_SPACE: 0.7,
  LEAST_CONFIDENCE: 1e-06,
};

export const strips = {
  STRIP_HEIGHT: 32,
  STRIP_TEXT_HEIGHT: 24,
  STRIP_STRETCH: 1.1,
  COMFORTABLE_PITCH: 14,
  FRAME: 4,
  SIDE_MARGIN: 0.16666666666666663,
  CONTRAST: 48.0,
};

export const textLines = {
  LEAST_AREA: 4,
  ENOUGH_CELLS: 150,
  WIDEST_STRIDE: 7,
  LEAST_WEIGHT: 0.01,
  LOG_HEIGHTS: [-2, 3],
  MOST_TAPER: 0.5,
  STRAIGHT: 0.9,
  SLENDERNESS_FOR_TERM: [0.0, 0.0, 2.5, 6.0, 12.0],
  FORBIDDING: 1000.0,
  FOR_SHORT_LINES: 0.3,
  LEAST_PENALTY: 1e-05,
};

export const twins = {
  TWINS: ["AАΑ", "BВΒ", "CС", "EЕΕ", "HНΗ", "IІΙ", "JЈ", "KКΚ", "MМΜ", "NΝ", "OОΟ", "PРΡ", "SЅ", "TТΤ", "XХΧ", "YҮΥ", "ZΖ", "ГΓ", "ПΠ", "ФΦ", "ӨΘ", "ËЁ", "ÈЀ", "ÏЇΪ", "ŸΫ", "ƏӘ", "aа", "cс", "eе", "hһ", "iі", "jј", "oоο", "pр", "sѕ", "xх", "yу", "кκ", "ëё", "èѐ", "ïї", "óό", "əә", "µμ"],
  STRAY: 0.003,
  LEAST_SHARE: 0.02,
  LINE_WEIGHT: 0.7,
  LETTERS_FROM_THE_PAGE: 3,
};

export const unspaced = {
  FARTHEST: 2,
};

export const upright = {
  CELL_FRAMES: 9,
  CELL: 36,
};

export const fastSettings = {
  region_threshold: 0.25,
  affinity_threshold: 0.6,
  least_run_score: 0.55,
  trusted_run_score: 0.88,
  character_threshold: 0.2,
  space_threshold: 0.33,
  upside_down_threshold: 0.3,
  sure_score: 0.95,
  least_score: 0.35,
  enlarge_below: 300000,
  glance_above: 500000,
  legible_in_a_glance: 16.0,
  tallest: 130.0,
  shortest: 8.0,
  second_reader: "east-asian",
};

export const eastAsianSettings = {
  character_threshold: 0.25,
  space_threshold: 0.5,
  upside_down_threshold: 0.3,
  sure_score: 0.9,
  least_score: 0.4,
  first_reader: "fast",
};
