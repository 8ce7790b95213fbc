"""From a request to a run: the work directory, the pack, and what is said at the start."""

from functools import partial

import jax

from cfts_jax.data.pack import Pack
from cfts_jax.data.sources import describe, given_pack, pack_folders
from cfts_jax.errors import InputError
from cfts_jax.training import workdir
from cfts_jax.training.checkpoints import saved_steps
from cfts_jax.training.hosts import first_host_alone
from cfts_jax.training.loop import SELF_LABELS, Run
from cfts_jax.training.monitor import Monitor
from cfts_jax.training.plan import Plan, Request, make_plan
from cfts_jax.training.process import cache_compilations, keep_freed_memory


def train(request: Request) -> None:
    """Starts the run in the request's work directory, continues it, or branches a cool-down off it."""
    keep_freed_memory()
    cache_compilations()
    folder = request.workdir
    with workdir.locked(folder, jax.process_index()):
        begun = workdir.begun_config(folder)
        plan = make_plan(request, begun)
        if begun:
            workdir.check_config(folder, begun, plan.config(), request.new_data)
        changed = bool(begun and (request.new_data or _length(begun) != _length(plan.config())))
        if request.cool_down:
            if not begun or changed:
                raise InputError(
                    f"{folder}: --cool-down needs a run that has begun, with its length and data as they are"
                )
            folder = folder / f"cool_down_{saved_steps(folder)[-1]}_{request.cool_down}"
        pack = _open_pack(request, plan.alphabet, resumed=begun is not None)
        plan = plan.for_data(pack)
        with Monitor(folder) as monitor:
            _introduce(plan, pack, monitor)
            run = Run(plan, pack, monitor, folder, changed)
            if not request.cool_down:
                first_host_alone("config", partial(workdir.store_config, folder, plan.config()))
            run.run()


def _length(config: workdir.Config) -> tuple[float | None, int]:
    return config["minutes"], config["preset"]["steps"]


def _open_pack(request: Request, alphabet: str, resumed: bool) -> Pack:
    path = request.workdir / "data.pack"
    given = given_pack(request.folders)

    def prepare() -> None:
        if request.new_data or not resumed:
            for stale in request.workdir.glob(SELF_LABELS.format("*")):
                stale.unlink()
        if given is None and (request.new_data or not resumed or not path.exists()):
            pack_folders(path, request.folders, alphabet)

    first_host_alone("packing", prepare)
    return Pack(path) if given is None else given


def _introduce(plan: Plan, pack: Pack, monitor: Monitor) -> None:
    preset = plan.preset
    subject = f"the {preset.only} of {preset.name}" if preset.only else preset.name
    monitor.say(f"Training {subject} on {jax.device_count()} x {jax.devices()[0].device_kind}, with\n{describe(pack)}")
    lighter = [f"{name}={value}" for name, value in preset.on_cpu.items() if name not in plan.request.changes]
    if lighter and jax.default_backend() == "cpu":
        monitor.say(f"Without an accelerator, and unless --set says otherwise: {', '.join(lighter)}")
    if plan.parts > 1:
        monitor.say(f"A step takes {plan.parts} times the preset's batch (--parts), at the preset's learning rate")
    if added := plan.alphabet[len(preset.alphabet) :]:
        monitor.say(f"The labels add to the alphabet: {added}")
