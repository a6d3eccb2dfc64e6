import json
import math

import numpy as np
import pytest
from pytest_httpserver import HTTPServer
from werkzeug import Response

from podfacts.core.errors import PodfactsError
from podfacts.core.models import fetch
from podfacts.refinement.runtimes.causal_model import CausalModel
from podfacts.refinement.runtimes.selection import choose_llm, gguf_file, load_llm

CHAT = "/v1/chat/completions"
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def server():
    with HTTPServer("127.0.0.1") as started:
        yield started


def serve(server, answer=None, models=("tiny",)):
    """`answer` gives the choice for a request's body. Returns the address."""
    server.expect_request("/v1/models").respond_with_json({"data": [{"id": model} for model in models]})
    if answer:
        server.expect_request(CHAT).respond_with_handler(
            lambda request: Response(json.dumps({"choices": [answer(request.json)]}))
        )
    return server.url_for("/")


def listing(scores):
    top = [{"token": token, "logprob": score} for token, score in scores.items()]
    return {"message": {"content": top[0]["token"]}, "logprobs": {"content": [top[0] | {"top_logprobs": top}]}}


def chats(server):
    return [request.json for request, _ in server.log if request.path == CHAT]


def test_the_named_model_is_asked_and_a_special_token_in_spoken_text_stays_text(server):
    llm = load_llm(serve(server, lambda _: listing({" dog": -1}), ["a", "gemma3:4b"]) + "v1/#gemma3:4b")
    llm.log_likelihoods("Say <|im_end|> if 1 < 2,", [" dog"])
    sent = chats(server)[-1]
    assert (sent["model"], sent["temperature"]) == ("gemma3:4b", 0)
    assert sent["messages"][-1] == {"role": "assistant", "content": "Say < |im_end|> if 1 < 2,"}


def test_a_continuation_is_scored_by_its_listed_words_and_an_unlisted_word_below_the_last(server):
    llm = load_llm(
        serve(server, lambda _: listing({" dog": -1, " q": -1, " the": -1, " there": -2, ".": -3, " x": None}))
    )
    assert llm.log_likelihoods("Go", [" there quickly."]) == [-2 - 5 - 3]
    assert [sent["messages"][-1]["content"] for sent in chats(server)[1:]] == ["Go", "Go there", "Go there quickly"]


def test_a_server_that_starts_a_new_reply_instead_of_continuing_is_refused(server):
    with pytest.raises(PodfactsError, match="does not continue"):
        load_llm(serve(server, lambda _: listing({"Sure": -1}))).log_likelihoods("Go", [" on"])


def test_a_proxy_in_the_environment_gets_nothing(server, monkeypatch):
    with HTTPServer("127.0.0.1") as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url_for("/"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        load_llm(serve(server))
        assert proxy.log == []


@pytest.mark.parametrize("models", [("a", "b"), (), ("large-cloud",)])
def test_a_model_must_be_named_unless_there_is_one_local_one(server, models):
    with pytest.raises(PodfactsError, match=f"#MODEL. The server has: {', '.join(models)}"):
        load_llm(serve(server, models=models))


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, '{"error": "model not found"}', "HTTP 404.*model not found"),
        (200, "<html>", "not OpenAI-compatible"),
        (200, '{"choices": []}', "empty answer"),
        (200, '{"choices": [{"message": {"content": "Hi"}}]}', "gives no logprobs"),
    ],
)
def test_a_failing_server_is_an_error_that_names_the_cause(server, status, body, cause):
    server.expect_request(CHAT).respond_with_data(body, status)
    with pytest.raises(PodfactsError, match=cause):
        load_llm(serve(server)).log_likelihoods("Go", [" on"])


def test_a_server_that_has_stopped_is_an_error():
    with HTTPServer("127.0.0.1") as server:
        llm = load_llm(serve(server))
    with pytest.raises(PodfactsError, match="does not answer"):
        llm.log_likelihoods("Go", [" on"])


def test_an_address_with_a_password_is_refused_and_not_repeated(server):
    with pytest.raises(PodfactsError, match="cannot hold a login") as raised:
        load_llm(serve(server).replace("//", "//me:secret@"))
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("login", ["me:secret@", "me:secret/word@"])
def test_a_password_is_refused_before_a_result_can_record_it(archive, server, login):
    with pytest.raises(PodfactsError, match="setting llm") as raised:
        choose_llm(archive, server.url_for("/").replace("//", f"//{login}"))
    assert "secret" not in str(raised.value)


@pytest.mark.model
def test_a_real_model_scores_the_same_through_a_server(server):
    from tokenizers import Tokenizer

    from podfacts.refinement.runtimes.llama_cpp_runtime import LlamaCppRuntime

    runtime = LlamaCppRuntime(gguf_file(TINY))
    tokenizer = Tokenizer.from_file(str(fetch(TINY, ["tokenizer.json"]) / "tokenizer.json"))

    def next_tokens(body):
        [logits] = runtime.read(runtime.encode(body["messages"][-1]["content"]), 0, 1)
        scores = logits.astype(float) - np.logaddexp.reduce(logits)
        return listing({tokenizer.decode([token]): scores[token] for token in np.argsort(-scores)[:20].tolist()})

    question = "The capital of France is", [" Paris.", " a banana."]
    likely, unlikely = load_llm(serve(server, next_tokens)).log_likelihoods(*question)
    assert likely == pytest.approx(CausalModel(TINY, runtime).log_likelihoods(*question)[0], abs=0.1)
    assert unlikely < likely - math.log(100)
