"""What `--preset` offers for this model."""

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

PRESETS = (PELEE_TEXT,)
