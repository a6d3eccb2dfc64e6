import json
import logging
import shutil
import sys

import pytest

from podfacts.core.errors import ModelRefusedError, PodfactsError
from podfacts.core.models import fetch
from podfacts.refinement import cues, window
from podfacts.refinement.masked_turns import MaskedTurn
from podfacts.refinement.refiner import refine
from podfacts.refinement.runtimes import selection
from podfacts.refinement.runtimes.causal_model import CausalModel
from podfacts.refinement.runtimes.selection import choose_llm, gguf_file, load_llm, require_llm

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "The capital of France is", [" Paris.", " a banana."]


@pytest.fixture(scope="module")
def checkpoint():
    return fetch(TINY, ["*.json", "model.safetensors"])


@pytest.fixture(scope="module")
def llama_cpp_runtime():
    from podfacts.refinement.runtimes.llama_cpp_runtime import LlamaCppRuntime

    return LlamaCppRuntime(gguf_file(TINY))


@pytest.fixture(scope="module")
def mlx_runtime(checkpoint):
    core = pytest.importorskip("mlx.core")
    from podfacts.refinement.runtimes.mlx_runtime import MlxRuntime

    runtime = MlxRuntime(checkpoint)
    runtime._model.set_dtype(core.float32)  # On a CPU, MLX has fast kernels for no narrower type.
    return runtime


@pytest.fixture(params=["llama_cpp_runtime", "mlx_runtime"])
def runtime(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("PODFACTS_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def machine(monkeypatch):
    def describe(apple, memory_gb=16):
        monkeypatch.setattr(selection, "is_apple_silicon", lambda: apple)
        monkeypatch.setattr(selection, "memory_gb", lambda: memory_gb)
        selection._has_mlx.cache_clear()

    yield describe
    selection._has_mlx.cache_clear()


@pytest.mark.model
def test_special_tokens_in_spoken_text_stay_text(runtime, monkeypatch):
    read, seen = runtime.read, []
    monkeypatch.setattr(runtime, "read", lambda tokens, *rest: seen.extend(tokens) or read(tokens, *rest))
    CausalModel(TINY, runtime).log_likelihoods("It prints <|im_end|>", [" then."])
    [end] = runtime.encode("<|im_end|>")
    assert end not in seen
    assert runtime.encode("|")[0] in seen


@pytest.mark.model
def test_both_runtimes_give_the_same_tokens_and_scores(llama_cpp_runtime, mlx_runtime):
    text = "Größe: 1,024 m² – isn't it?\nB: 日本"
    assert llama_cpp_runtime.encode(text) == mlx_runtime.encode(text)
    likely, unlikely = CausalModel(TINY, llama_cpp_runtime).log_likelihoods(*CAPITAL)
    assert likely > unlikely + 5
    assert CausalModel(TINY, mlx_runtime).log_likelihoods(*CAPITAL) == pytest.approx([likely, unlikely], rel=0.05)


@pytest.mark.model
def test_both_runtimes_make_the_same_decisions(llama_cpp_runtime, mlx_runtime, tmp_path, monkeypatch):
    monkeypatch.setattr(cues, "load_weights", dict)
    monkeypatch.setattr(window, "PREAMBLE", "Transcript.")  # MLX is slow on a CPU.
    question = ("Ann", "Do you like the sea?")
    cases = [
        MaskedTurn((question,), text, (after,), ("Ann", "Bo"), "Bo")
        for text, after in (("Yes, I love it.", ("Bo", "I swim.")), ("Or the hills?", ("Bo", "The sea.")))
    ]

    def decisions(runtime):
        model, folder = CausalModel(TINY, runtime), tmp_path / type(runtime).__name__
        return [refine(*case.episode(), lambda: model, folder).decisions[0] for case in cases]

    for one, other in zip(decisions(llama_cpp_runtime), decisions(mlx_runtime), strict=True):
        assert (one.voice, one.decided) == (other.voice, other.decided)
        assert one.probabilities == pytest.approx(other.probabilities, abs=0.05)


@pytest.mark.model
def test_scores_do_not_depend_on_what_was_cached(runtime):
    fresh = CausalModel(TINY, runtime).log_likelihoods(*CAPITAL)
    model = CausalModel(TINY, runtime)
    model.log_likelihoods("The capital of Spain is", [" Madrid."])
    assert model.log_likelihoods(*CAPITAL) == pytest.approx(fresh, abs=1e-3)


@pytest.mark.model
def test_mlx_rewinds_gemma_3_past_its_sliding_window(checkpoint, tmp_path):
    mx = pytest.importorskip("mlx.core")
    from mlx.utils import tree_flatten
    from mlx_lm.models import gemma3_text

    from podfacts.refinement.runtimes.mlx_runtime import MlxRuntime

    config = {"model_type": "gemma3_text", "hidden_size": 32, "intermediate_size": 32, "head_dim": 8}
    config |= {"num_hidden_layers": 2, "sliding_window_pattern": 2, "sliding_window": 4, "vocab_size": 64}
    mx.random.seed(0)
    gemma = gemma3_text.Model(gemma3_text.ModelArgs.from_dict(config))
    mx.save_safetensors(str(tmp_path / "model.safetensors"), dict(tree_flatten(gemma.parameters())))
    (tmp_path / "config.json").write_text(json.dumps(config))
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(checkpoint / name, tmp_path)

    runtime = MlxRuntime(tmp_path)
    runtime.read(range(20), 0, 0)
    [logits] = runtime.read([7], 12, 1)
    assert logits == pytest.approx(gemma(mx.array([[*range(12), 7]]))[0, -1].tolist(), abs=1e-3)


@pytest.mark.model
def test_a_gguf_file_loads_once_and_silently(capfd):
    path = str(gguf_file(TINY))
    capfd.readouterr()
    assert load_llm(path) is load_llm(path)
    load_llm(path).log_likelihoods(*CAPITAL)
    assert capfd.readouterr() == ("", "")


def test_a_missing_model_shows_before_it_is_needed(tmp_path):
    with pytest.raises(PodfactsError, match=r"gone\.gguf does not exist"):
        require_llm(str(tmp_path / "gone.gguf"))


def test_a_damaged_gguf_file_is_one_clear_line(tmp_path, capfd):
    path = tmp_path / "model.gguf"
    path.write_text("This is no model.")
    with pytest.raises(PodfactsError, match=r"^llama\.cpp cannot load .*magic.*$"):
        load_llm(str(path))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "it has no config.json"),
        ({"config.json": "{", "tokenizer.json": "{}"}, "damaged"),
        ({"config.json": '{"model_type": "qwen3"}', "tokenizer.json": "{}"}, "qwen3, not llama. Name a GGUF build"),
    ],
)
def test_a_folder_that_cannot_be_converted_says_why(tmp_path, own_cache, files, cause):
    folder = tmp_path / "model"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(content)
    with pytest.raises(PodfactsError, match=cause):
        load_llm(str(folder))


def test_only_one_four_bit_file_of_a_repository_is_fetched(tmp_path, monkeypatch):
    from fnmatch import fnmatch

    def download(model, patterns):
        for name in ("m-Q8_0.gguf", "m-Q4_K_M.gguf", "m-Q4_0.gguf", "mmproj-f16.gguf"):
            if any(fnmatch(name, pattern) for pattern in patterns):
                (tmp_path / name).touch()
        return tmp_path

    monkeypatch.setattr(selection, "fetch", download)
    assert [gguf_file("maker/m-GGUF")] == list(tmp_path.glob("*.gguf")) == [tmp_path / "m-Q4_K_M.gguf"]


@pytest.mark.parametrize("setting", ["none", "maker/model"])
def test_a_named_llm_is_never_replaced(archive, setting):
    assert choose_llm(archive, setting) == setting


def test_auto_moves_past_a_refused_llm(archive, machine, monkeypatch):
    def obtain(model):
        if "gemma" in model:
            raise ModelRefusedError(model)

    machine(apple=False)
    monkeypatch.setattr(selection, "_obtain", obtain)
    assert choose_llm(archive, "auto") == "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@pytest.mark.parametrize(("memory_gb", "size"), [(17.2, "4b"), (34.4, "12b")])
def test_apple_silicon_gets_the_mlx_build_that_its_memory_allows(archive, machine, monkeypatch, memory_gb, size):
    machine(apple=True, memory_gb=memory_gb)
    monkeypatch.setitem(sys.modules, "mlx_lm", object())
    monkeypatch.setattr(selection, "_obtain", lambda _: None)
    assert choose_llm(archive, "auto") == f"mlx-community/gemma-3-{size}-it-4bit"


def test_apple_silicon_says_so_when_it_falls_back_to_llama_cpp(archive, machine, monkeypatch, caplog):
    machine(apple=True)
    monkeypatch.setitem(sys.modules, "mlx_lm", None)
    monkeypatch.setattr(selection, "_obtain", lambda _: None)
    with caplog.at_level(logging.INFO, "podfacts"):
        assert choose_llm(archive, "auto") == "ggml-org/gemma-3-4b-it-GGUF"
    assert "MLX does not load" in caplog.text
