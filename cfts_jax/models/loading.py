"""From a model's name to its networks, ready to run."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from cfts_jax.errors import InputError, blame, within
from cfts_jax.models import registry
from cfts_jax.models.architecture import Decoding, Loaded, Partnered
from cfts_jax.runtime.backends import JAX_DEVICES, Backend, OnnxBackend
from cfts_jax.runtime.model_folders import DESCRIPTION_FILE, SHIPPED, WORKDIR_MODEL, Model, load_model
from cfts_jax.settings import with_changes

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.runtime.jax_backend import JaxBackend

ModelName = str | os.PathLike[str]


def open_model(name: ModelName) -> Model:
    """Takes a shipped model's name, a model folder or a work directory. `./fast` is a folder, `fast` a name."""
    shipped = {folder.parent.name: folder.parent for folder in SHIPPED.glob(f"*/{DESCRIPTION_FILE}")}
    places = [shipped[name]] if isinstance(name, str) and name in shipped else [Path(name), Path(name, WORKDIR_MODEL)]
    with blame(name):
        folders = [folder for folder in places if (folder / DESCRIPTION_FILE).is_file()]
    if folders:
        model = load_model(folders[0])
        with within(model.folder / DESCRIPTION_FILE):
            decoding_of(model)
        return model
    if name in registry.PACKAGES:
        raise InputError(
            f"{name}: its weights are too large to ship. Make them with `cfts train --preset {name} "
            f"--workdir DIR --data FOLDER` (see docs/{name}.md), and give DIR as the model"
        )
    raise InputError(f"{name}: not a model folder, a work directory with a save, or one of: {', '.join(shipped)}")


def decoding_of(model: Model, changes: Mapping[str, object] | None = None) -> Decoding:
    defaults = registry.architecture(model.description.architecture).decoding
    return with_changes(defaults, {**model.description.decoding, **(changes or {})})


def partner_of(settings: Decoding) -> Model | None:
    name, architecture = settings.partner if isinstance(settings, Partnered) else ("", "")
    partner = open_model(name) if name else None
    if partner and partner.description.architecture != architecture:
        raise InputError(f"{name}: its architecture is {partner.description.architecture}, not {architecture}")
    return partner


def loaded(model: Model, threads: int | None = None, device: str | None = None) -> Loaded:
    return Loaded(decoding_of(model), open_backend(model, threads, device), model.description.alphabet)


def build_network(architecture: str, config: Mapping[str, object], alphabet: str) -> "nn.Module":
    return with_changes(registry.architecture(architecture).network(len(alphabet)), config)


def open_backend(model: Model, threads: int | None = None, device: str | None = None) -> Backend:
    """ONNX Runtime for an exported model; JAX for one that has only Flax weights, or for its devices."""
    architecture = registry.architecture(model.description.architecture)
    files = {network: model.folder / f"{network}.onnx" for network in architecture.networks}
    if device not in JAX_DEVICES and any(map(model.has, files.values())):
        backend = OnnxBackend(files, threads, device or "cpu", model.read)
        classes = backend.output_channels(architecture.networks[-1]) - architecture.other_outputs
        if classes != (listed := len(model.description.alphabet)):
            raise InputError(f"{model.folder / DESCRIPTION_FILE}: its alphabet has {listed} characters, not {classes}")
        return backend
    return open_jax_backend(model, None if device == "jax" else device)


def open_jax_backend(model: Model, platform: str | None = None) -> "JaxBackend":
    try:
        from cfts_jax.runtime.jax_backend import JaxBackend
    except ModuleNotFoundError as error:
        raise InputError(f"{model.folder}: running it with JAX needs the `jax` extra ({error})") from error
    description = model.description
    with within(model.folder / DESCRIPTION_FILE):
        network = build_network(description.architecture, description.network, description.alphabet)
    return JaxBackend(network, model.weights(), platform)
