"""What the outputs of `fast` mean. Targets and decoding both follow these figures."""

# The finder has one cell for 4 x 4 pixels. Region and affinity hold 2 x 2 values a cell.
CELL = 4
MAP_STRIDE = 2
REGION = slice(0, 4)
AFFINITY = slice(4, 8)
SHAPE = slice(8, 11)  # log(height / USUAL_HEIGHT), cos(2 angle), sin(2 angle)
FINDER_CHANNELS = 11
USUAL_HEIGHT = 24.0

# The region covers a word's core: the middle of its height, less a little at each end.
CORE_HEIGHT = 0.42
CORE_INSET = 0.12  # in text heights

STRIP_GAP = 8  # pixels between strips that are laid end to end
READER_REGION = 0
READER_UPSIDE_DOWN = 1
# Where the text truly lies: its centre below the strip's, in text heights; the log of its relative height; its slant.
READER_FIT = slice(2, 5)
READER_CLASSES = slice(5, None)
