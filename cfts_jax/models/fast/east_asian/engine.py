from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    least_score: float = 0.4
