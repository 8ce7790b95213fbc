"""What an export is to make."""

from dataclasses import dataclass

from cfts_jax.errors import InputError
from cfts_jax.models import registry
from cfts_jax.models.architecture import SIDE_MULTIPLE


@dataclass(frozen=True)
class Target:
    format: str
    precision: str
    size: tuple[int, int]  # height and width of the pictures, for the formats whose sizes are fixed


def choose_target(architecture: str, kind: str, precision: str | None, size: tuple[int, int] | None) -> Target:
    profile = registry.architecture(architecture).export
    precisions = profile.precisions if kind == "onnx" else ("float",)
    target = Target(kind, precision or precisions[0], size or profile.size)
    if target.precision not in precisions:
        raise InputError(f"--precision {precision} is not for {architecture} as {kind}")
    if any(side % SIDE_MULTIPLE or side < profile.least_side for side in target.size):
        raise InputError(f"--size takes multiples of {SIDE_MULTIPLE} from {profile.least_side}")
    return target
