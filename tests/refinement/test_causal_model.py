import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.errors import PodfactsError
from podfacts.refinement.runtimes.causal_model import CONTEXT_TOKENS, CausalModel


class Letters:
    """A token per ASCII character. `predict` gives the likeliest one from the text in the cache."""

    def __init__(self, predict):
        self.start_tokens, self.special_spellings = [1], []
        self.predict, self.cache, self.reads = predict, "", []

    def encode(self, text):
        return list(text.encode())

    def read(self, tokens, position, outputs):
        assert position <= len(self.cache)
        self.cache = self.cache[:position] + bytes(tokens).decode()
        self.reads.append(len(tokens))
        logits = np.zeros((outputs, 128), np.float32)
        for row, end in enumerate(range(len(self.cache) - outputs + 1, len(self.cache) + 1)):
            logits[row, ord(self.predict(self.cache[:end]))] = np.log(127)  # A probability of one half.
        return logits


def by_checksum(text):
    return "ab"[sum(text.encode()) % 5 % 2]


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
def test_the_cache_never_changes_a_score(prefixes):
    model = CausalModel("toy", Letters(by_checksum))
    for prefix in prefixes:
        fresh = CausalModel("toy", Letters(by_checksum))
        assert model.log_likelihoods(prefix, ["abba", "b"]) == fresh.log_likelihoods(prefix, ["abba", "b"])


def test_a_prompt_beyond_the_context_is_refused_before_any_reading():
    runtime = Letters(by_checksum)
    with pytest.raises(PodfactsError, match=f"at most {CONTEXT_TOKENS}"):
        CausalModel("toy", runtime).log_likelihoods("x" * CONTEXT_TOKENS, ["a"])
    assert not runtime.reads
