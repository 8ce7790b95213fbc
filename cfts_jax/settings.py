"""Changing a dataclass of settings by name, with errors that name the setting at fault."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, cast, get_args, get_origin

from cfts_jax.errors import InputError

LARGEST = 1e18  # and no setting is negative


def with_changes[T](settings: T, changes: Mapping[str, Any]) -> T:
    """A dot in a name reaches into a nested dataclass, a dict, or by number a tuple of dataclasses."""
    changed: Any = settings
    types = {field.name: field.type for field in fields(changed)}
    for path, value in changes.items():
        name, _, rest = path.partition(".")
        if name not in types:
            raise InputError(f"there is no setting {name}; there are {', '.join(types)}")
        current = getattr(changed, name)
        if rest and isinstance(current, dict):
            value = current | {rest: value}
        elif rest and is_dataclass(current):
            value = with_changes(current, {rest: value})
        elif rest and isinstance(current, tuple) and current and is_dataclass(current[0]):
            value = _with_changed_item(current, path, value)
        else:
            value = _checked(path, value, current, types[name])
        changed = replace(changed, **{name: value})
    return changed


def has_setting(settings: Any, path: str) -> bool:
    name, _, rest = path.partition(".")
    return hasattr(settings, name) and (not rest or has_setting(getattr(settings, name), rest))


def _with_changed_item(items: tuple[Any, ...], path: str, value: Any) -> tuple[Any, ...]:
    name, number, rest = (*path.split(".", 2), "")[:3]
    if number not in map(str, range(len(items))) or not rest:
        raise InputError(f"there is no setting {path}; give {name}.NUMBER.NAME, from 0 to {len(items) - 1}")
    return tuple(with_changes(item, {rest: value}) if str(i) == number else item for i, item in enumerate(items))


def _checked(name: str, value: Any, current: Any, declared: Any) -> Any:
    value = tuple(value) if isinstance(value, list) else value
    if get_origin(declared) is Literal and value not in get_args(declared):
        raise InputError(f"{name} must be one of {', '.join(get_args(declared))}, not {value!r}")
    if not _fits(value, declared, current):
        raise InputError(f"{name} takes a value like {current!r}, not {value!r}")
    return value


def _fits(value: object, declared: Any, current: object) -> bool:
    if declared in (int, float):
        is_number = isinstance(value, Integral if declared is int else Real) and not isinstance(value, bool)
        return is_number and 0 <= cast(float, value) <= LARGEST
    if get_origin(declared) is tuple and isinstance(value, tuple):
        kinds = get_args(declared)
        kinds = kinds[:1] * len(value) if kinds[-1] is ... else kinds
        return len(kinds) == len(value) and all(
            _fits(item, kind, None) for item, kind in zip(value, kinds, strict=True)
        )
    return isinstance(value, type(current))


def check_range(settings: object, low: float, high: float, *names: str) -> None:
    for name in names:
        if not low <= (value := getattr(settings, name)) <= high:
            raise InputError(f"{name} must be from {low:g} to {high:g}, not {value:g}")
