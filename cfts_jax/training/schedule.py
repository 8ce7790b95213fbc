"""The share of the peak learning rate, through a run."""

from cfts_jax.training.presets import Preset

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7


def schedule(preset: Preset, index: int, step: int, progress: float) -> float:
    """In stage number `index`, at a step and a share of the whole run."""
    stage, warm_up = preset.stages[index], min((step + 1) / WARM_UP_STEPS, 1.0)
    if preset.schedule == "steps":
        gone = _share_of(preset, [index], progress)
        return warm_up * stage.rate * 0.1 ** sum(gone >= drop for drop in stage.drops)
    # A plateau, then a straight line to zero, over all the stages that train the same network.
    alike = [number for number, other in enumerate(preset.stages) if other.task.subnetwork == stage.task.subnetwork]
    return min(warm_up, max(1 - _share_of(preset, alike, progress), 0) / DECAY_SHARE)


def _share_of(preset: Preset, stages: list[int], progress: float) -> float:
    start = max((stage.until for stage in preset.stages[: stages[0]]), default=0.0)
    return (progress - start) / (max(preset.stages[number].until for number in stages) - start)
