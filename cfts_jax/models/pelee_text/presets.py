"""What `--preset` offers for this model."""

from dataclasses import replace

from cfts_jax.models.pelee_text.recipes import DetectorRecipe, WordRecipe
from cfts_jax.models.pelee_text.tasks import DetectorTask, RecogniserTask
from cfts_jax.text.alphabet import CASELESS
from cfts_jax.training.presets import Preset, Stage

# Table II, with its lengths for ICDAR 2015 (80,000, 12,000 and 18,000 steps), and then CRNN.
PELEE_TEXT = Preset(
    "pelee-text",
    "pelee-text",
    CASELESS,
    (
        Stage(DetectorTask(DetectorRecipe(real_share=0.0), 3, 0.8), 0.4, drops=(60 / 80,)),
        Stage(DetectorTask(DetectorRecipe(), 3, 0.2), 0.46, drops=(4 / 12, 8 / 12)),
        Stage(DetectorTask(DetectorRecipe(pictures=10, side=768), 6, 1.0), 0.55, rate=0.1, drops=(10 / 18,)),
        Stage(RecogniserTask(WordRecipe()), rate=4.0, drops=(0.6, 0.85)),
    ),
    200_000,
    "sgd",
    5e-3,
    5e-4,
    schedule="steps",
    on_cpu={
        "stages.0.task.recipe.pictures": 4,
        "stages.1.task.recipe.pictures": 4,
        "stages.2.task.recipe.pictures": 1,
        "task.recipe.words": 48,
    },
)

# Table II's fine-tuning for MSRA-TD500.
PELEE_TEXT_MSRA = replace(
    PELEE_TEXT,
    name="pelee-text-msra",
    stages=(
        replace(PELEE_TEXT.stages[1], until=8 / 24, drops=(2 / 8, 4 / 8, 5 / 8)),
        replace(PELEE_TEXT.stages[2], until=1.0, drops=(6 / 16, 12 / 16)),
        PELEE_TEXT.stages[3],  # it has no steps, and keeps CRNN in the model
    ),
    steps=24_000,
    on_cpu={"stages.0.task.recipe.pictures": 4, "stages.1.task.recipe.pictures": 1},
    continues=True,
)

# To learn more on a CPU, these use Muon, and mix synthetic text into real mosaics in place of a stage of its own.
_LARGE = DetectorRecipe(pictures=3, side=640, text_heights=(12, 260))
_WORDS = RecogniserTask(WordRecipe(48, real_word_share=0.5, hardness=0.7))

PELEE_TEXT_CPU = Preset(
    "pelee-text-cpu",
    "pelee-text",
    CASELESS,
    (
        Stage(_WORDS, 0.37),
        Stage(DetectorTask(DetectorRecipe(pictures=4, real_share=0.8, mosaic_share=0.6), 3, 0.5), 0.88),
        Stage(DetectorTask(replace(_LARGE, real_share=0.8, mosaic_share=0.25), 6, 1.0)),
    ),
    9200,
    "muon",
    3e-3,
    0.05,
    rates={"recogniser": 0.5},
)

PELEE_TEXT_CPU_MSRA = replace(
    PELEE_TEXT_CPU,
    name="pelee-text-cpu-msra",
    stages=(Stage(DetectorTask(_LARGE, 6, 1.0)), Stage(_WORDS)),
    steps=340,
    learning_rate=1e-3,
    continues=True,
)

PRESETS = (PELEE_TEXT, PELEE_TEXT_MSRA, PELEE_TEXT_CPU, PELEE_TEXT_CPU_MSRA)
