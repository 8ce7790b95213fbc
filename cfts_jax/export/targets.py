"""What each architecture can be exported as."""

from dataclasses import dataclass

from cfts_jax.decode.priors import LEAST_SIDE
from cfts_jax.errors import InputError

MULTIPLE = 32


@dataclass(frozen=True)
class Profile:
    precisions: tuple[str, ...]  # as ONNX, the usual one first; the other formats are float
    size: tuple[int, int] = (736, 1280)
    least_side: int = MULTIPLE
    row_networks: tuple[str, ...] = ()  # their inputs have a height of their own
    fixed_networks: tuple[str, ...] = ()  # and these a whole shape


PROFILES = {
    "fast": Profile(("int8", "float"), row_networks=("read",)),
    "paper": Profile(("float", "int8"), row_networks=("classify",)),
    "pelee-text": Profile(("float",), (768, 768), LEAST_SIDE, fixed_networks=("recognise",)),
}


@dataclass(frozen=True)
class Target:
    format: str
    precision: str
    size: tuple[int, int]  # height and width of the pictures, for the formats whose sizes are fixed


def choose_target(architecture: str, kind: str, precision: str | None, size: tuple[int, int] | None) -> Target:
    profile = PROFILES[architecture]
    precisions = profile.precisions if kind == "onnx" else ("float",)
    target = Target(kind, precision or precisions[0], size or profile.size)
    if target.precision not in precisions:
        raise InputError(f"--precision {precision} is not for {architecture} as {kind}")
    if any(side % MULTIPLE or side < profile.least_side for side in target.size):
        raise InputError(f"--size takes multiples of {MULTIPLE} from {profile.least_side}")
    return target
