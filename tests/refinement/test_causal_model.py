import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.errors import PodfactsError
from podfacts.refinement.runtimes.causal_model import CONTEXT_TOKENS, CausalModel

END = 3


class Letters:
    """A token per ASCII character. `predict` gives the likeliest one from the text in the cache."""

    def __init__(self, predict):
        self.start_tokens, self.special_spellings = [1], []
        self.predict, self.cache, self.reads = predict, "", []

    def encode(self, text):
        return list(text.encode())

    def decode(self, tokens):
        return bytes(tokens).decode()

    def ends_reply(self, token):
        return token == END

    def chat_prompt(self, messages):
        return f"{messages[0]['content']}>"

    def read(self, tokens, position, outputs):
        assert position <= len(self.cache)
        self.cache = self.cache[:position] + self.decode(tokens)
        self.reads.append(len(tokens))
        logits = np.zeros((outputs, 128), np.float32)
        for row, end in enumerate(range(len(self.cache) - outputs + 1, len(self.cache) + 1)):
            logits[row, ord(self.predict(self.cache[:end]))] = np.log(127)  # A probability of one half.
        return logits


def echo(text):
    question, _, answer = text.partition(">")
    return (question + chr(END) * 9)[len(answer)]


def by_checksum(text):
    return "ab"[sum(text.encode()) % 5 % 2]


def ask(model, text, max_tokens=200, stop=()):
    return model.reply([{"role": "user", "content": text}], max_tokens, stop)


def test_a_continuation_scores_the_sum_of_its_tokens():
    scores = CausalModel("toy", Letters(lambda _: "a")).log_likelihoods("x" * 126, ["aaaa", "ab", ""])
    assert scores == pytest.approx([4 * np.log(1 / 2), np.log(1 / 2) + np.log(1 / 254), 0], abs=1e-4)


def test_a_shared_prefix_is_read_once():
    runtime = Letters(by_checksum)
    model = CausalModel("toy", runtime)
    model.log_likelihoods("x" * 500, ["ab", "ba"])
    model.log_likelihoods("x" * 500 + "y", ["ab"])
    assert sum(runtime.reads) < 510


@given(st.lists(st.text("ab", max_size=140), min_size=1, max_size=3))
def test_guessing_ahead_and_the_cache_never_change_the_greedy_answer(questions):
    model = CausalModel("toy", Letters(by_checksum))
    for question in questions:
        text = f"{question}>"
        for _ in range(20):
            text += by_checksum(text)
        assert ask(model, question, 20) == text[-20:]


def test_copying_from_the_prompt_takes_several_tokens_a_pass():
    runtime, sentence = Letters(echo), "The quick brown fox jumps over a lazy dog."
    assert ask(CausalModel("toy", runtime), sentence) == sentence
    assert len(runtime.reads) < len(sentence) / 2


def test_a_reply_ends_before_the_first_stop_text():
    assert ask(CausalModel("toy", Letters(echo)), "one, two; three", stop=["; t", ", t"]) == "one"


def test_a_prompt_beyond_the_context_is_refused_before_any_reading():
    runtime = Letters(echo)
    with pytest.raises(PodfactsError, match=f"at most {CONTEXT_TOKENS}"):
        ask(CausalModel("toy", runtime), "x" * CONTEXT_TOKENS)
    assert not runtime.reads
