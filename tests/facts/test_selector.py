import logging

import numpy as np
import pytest
from spoken_text import spoken

from podfacts.graph.extraction.extractor import extract_facts
from podfacts.graph.extraction.models import Models
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder

# None of these is among the examples that the selector was fitted on.
KINDS = {
    "The Danube flows through ten countries.": "claim",
    "I think universities charge far too much tuition.": "opinion",
    "Cheap batteries will change farming in Africa within ten years.": "prediction",
    "I recommend the documentary Senna to every racing fan.": "recommendation",
    "I spent six years as a nurse in Glasgow.": "personal experience",
}
CHATTER = (
    "That is an excellent question.",
    "I'm Ada Lovelace.",
    "We will get to the second part later.",
    "You had a point about the other thing.",
    "The problem came back a bit later.",
)


class OtherEncoder:
    def encode(self, texts):
        return np.full((len(texts), 384), 384**-0.5, np.float32)


def kinds_by_quote(models, *turns, language="en"):
    transcript, passages = spoken(*turns, language=language)
    facts = extract_facts(transcript, passages, models).facts
    return {transcript.text(fact.first_word, fact.end_word): fact.kind for fact in facts}


@pytest.mark.model
def test_facts_are_told_from_chatter_and_given_their_kind(tmp_path):
    models = Models(tmp_path, encoder=lambda: load_encoder(DEFAULT_MODEL))
    assert models.has_fitted_encoder
    assert kinds_by_quote(models, *KINDS, *CHATTER) == KINDS
    claim = "Die Donau fließt durch zehn Länder in Europa."
    assert kinds_by_quote(models, claim, "Ich finde die Frage sehr gut.", language="de") == {claim: "claim"}
    assert kinds_by_quote(Models(tmp_path, encoder=lambda: pytest.fail("not cached")), *KINDS) == KINDS


def test_vectors_of_another_encoder_are_not_used_and_the_log_says_so(tmp_path, caplog):
    with caplog.at_level(logging.INFO):
        found = kinds_by_quote(Models(tmp_path, encoder=OtherEncoder), *KINDS, *CHATTER)
    assert found == kinds_by_quote(Models(tmp_path), *KINDS, *CHATTER)
    assert found.keys() <= KINDS.keys()
    assert len(found) >= 4
    assert "wording alone" in caplog.text


TALK = (
    "Yeah, so, I mean, we were sitting there, and it was, you know, kind of a long day, and we all wanted to go home.",
    "And then, um, well, somebody said something, and we laughed a lot, and so we stayed for a bit.",
)


@pytest.mark.model
def test_a_plain_sentence_scores_higher_in_a_script_than_in_talk_and_the_least_score_decides(tmp_path):
    models = Models(tmp_path, encoder=lambda: load_encoder(DEFAULT_MODEL))
    claim = "Fishing boats damage undersea cables."

    def scores(*turns, least_score):
        facts = extract_facts(*spoken(*turns), models, least_score).facts
        return [fact.score for fact in facts if fact.statement == claim]

    [scripted], [talked] = scores(claim, least_score=0.3), scores(claim, *TALK, least_score=0.3)
    assert scripted > talked
    assert scores(claim, *TALK, least_score=talked + 0.01) == []
