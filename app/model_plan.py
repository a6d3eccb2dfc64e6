"""Which model each role will use, on which device and why, found without downloading weights or recording a choice."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.archive import Archive
from ..core.errors import ModelRefusedError, PodfactsError
from ..core.models import AUTO, NONE, Role, fetch, recorded_choice
from ..core.settings import Settings
from ..graph.extraction.recognizers import DEFAULT_RECOGNIZER
from ..graph.vectors import DEFAULT_MODEL
from ..refinement.runtimes.selection import is_server, llm_shortlist, suits_mlx
from ..refinement.runtimes.server import parse_address
from ..speech.diarization.diarizers import COMMUNITY, GMM
from ..speech.transcription.checkpoints import has_cuda, whisper_shortlist

_SETTING: dict[Role, str] = {"transcription": "asr_model", "diarization": "diarizer", "llm": "llm"}


@dataclass(frozen=True)
class Plan:
    role: Role
    model: str
    why: str
    device: str = ""
    advice: str = ""  # How to get a better model.
    problem: str = ""  # Why the role cannot run.


def plan_models(archive: Archive, variants: Sequence[Settings]) -> list[Plan]:
    """`variants` are the settings of the archive, and of shows or episodes that have their own."""
    shortlists: dict[Role, Sequence[str]] = {
        "transcription": whisper_shortlist(),
        "diarization": (COMMUNITY, GMM),
        "llm": llm_shortlist(),
        "names in text": (DEFAULT_RECOGNIZER,),
        "sentence vectors": (DEFAULT_MODEL,),
    }
    with ThreadPoolExecutor() as pool:
        uses: list[tuple[Role, str]] = [(role, each.models[role]) for role in shortlists for each in variants]
        plans = pool.map(lambda use: _plan(archive, use[0], use[1], shortlists[use[0]]), dict.fromkeys(uses))
    return [replace(plan, device=_device(plan.role, plan.model)) for plan in plans]


def _plan(archive: Archive, role: Role, setting: str, shortlist: Sequence[str]) -> Plan:
    if is_server(setting):
        parse_address(setting)  # Refuses a login, which must not be shown.
    chosen = recorded_choice(archive, role, setting)
    why = "your setting" if setting != AUTO else "chosen on first use" if chosen else "first choice for this machine"
    problem = ""
    for model in [chosen] if chosen else shortlist:
        try:
            if model not in (NONE, GMM) and not is_server(model):
                _look_for(model)
        except ModelRefusedError as refusal:
            why, problem = why if chosen else f"the hub refuses {model}", str(refusal)
            continue
        except PodfactsError as error:
            return Plan(role, model, why, problem=str(error))
        is_fallback = setting == AUTO and model != shortlist[0] and model in shortlist
        return Plan(role, model, why, advice=_advice(role, shortlist[0]) if is_fallback else "")
    return Plan(role, chosen or shortlist[-1], why, problem=problem)


def _look_for(model: str) -> None:
    found = fetch(model, ["config.*"])  # A gated repository refuses even these small files.
    if Path(model).expanduser().is_dir() and not any(any(found.glob(name)) for name in ("config.*", "*.gguf")):
        raise PodfactsError(f"The folder {model} holds no model.")


def _advice(role: Role, model: str) -> str:
    return (
        f"The first choice for {role} is {model}. To use it, accept its terms at https://huggingface.co/{model} "
        f'if it has any, set HF_TOKEN, and put {_SETTING[role]} = "{model}" in podfacts.toml. '
        "That redoes what the present one has made."
    )


def _device(role: Role, model: str) -> str:
    if model == NONE:
        return ""
    if role == "transcription":
        return "CUDA GPU" if has_cuda() else "CPU"
    if role == "diarization" and model != GMM:
        from ..speech.diarization.neural.diarizer import best_device

        return best_device().type.upper()
    if role != "llm":
        return "CPU"
    if is_server(model):
        return "your server"
    if suits_mlx(model):
        return "Apple GPU (MLX)"
    from llama_cpp import llama_supports_gpu_offload

    return f"{'GPU' if llama_supports_gpu_offload() else 'CPU'} (llama.cpp)"
