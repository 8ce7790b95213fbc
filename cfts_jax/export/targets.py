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
    portable: bool = False  # without the rewrites that only ONNX Runtime's CPU kernels gain by


def choose_target(
    architecture: str, kind: str, precision: str | None, size: tuple[int, int] | None, portable: bool = False
) -> Target:
    profile = registry.architecture(architecture).export
    precisions = {"onnx": profile.precisions, "tflite": ("float", *["int8"] * profile.int8_litert)}.get(
        kind, ("float",)
    )
    target = Target(kind, precision or precisions[0], size or profile.size, portable)
    if portable and (kind, target.precision) != ("onnx", "int8"):
        raise InputError("--portable is for int8 ONNX; the other files have nothing that is written for one runtime")
    if target.precision not in precisions:
        raise InputError(f"--precision {precision} is not for {architecture} as {kind}")
    if any(side % SIDE_MULTIPLE or side < profile.least_side for side in target.size):
        raise InputError(f"--size takes multiples of {SIDE_MULTIPLE} from {profile.least_side}")
    return target
