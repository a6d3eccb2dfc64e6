"""Cutting a passage into tagged sentences, and finding the main clauses of a sentence."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import Any

from ...core.records.base import Span
from ...core.records.speech import Transcript
from .grammar import Grammar
from .tokens import NOUNS, Pos, Token, Tokens, at, main_verb, plain

_TOKEN = re.compile(
    r"""
    \w+(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|m|d|re|ve|ll)\b  # do|n't, I|'m
    | (?:[A-Z]\.){2,}  # U.K.
    | \w+ (?: (?:[-./&] | (?<=\d)[,:](?=\d) | ['’](?=\w{3})) \w+ )* [+\#]*  # Node.js, 1,000, O'Neil, C++
    | \.{2,} | -{2,} | \S
    """,
    re.VERBOSE,
)
_STOP = re.compile(r"[.!?…。！？؟।][\"'”“’»«)]*$")
_ABBREVIATION = re.compile(
    r"(?:[^\W\dI]|(?:\w\.)+[^\W\d]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|vs|etc|bzw|ca|Nr|Mio|Mrd|evtl|ggf|sog)\."
)
_FRESH_START = re.compile(
    r" (?:The|This|That|There|My|I|You|We|He|She|It|They|If|So|And|But|Der|Die|Das|Ich|Wir|Und|Aber)\b"
)
_ORDINAL_LANGUAGES = {"de", "da", "no", "fi", "cs", "pl", "hu"}  # They write "5. Oktober".
_SENTENCE_PAUSE_S = 0.5
_TAGGED_AT_ONCE = 120
_LONGEST_TAGGED_WORD = 40
_SCOPE_TOKENS = 45
_CONDITION_TOKENS = 10
_RUN_ON_TOKENS = 30
_OPEN_ENDS = {Pos.DETERMINER, Pos.PREPOSITION, Pos.CONJUNCTION, Pos.SUBORDINATOR, Pos.FINITE_VERB}
_SUBJECT_STARTS = {Pos.PRONOUN, Pos.DETERMINER, Pos.ADJECTIVE, Pos.NUMBER, *NOUNS}


@dataclass(frozen=True)
class Sentence:
    tokens: Tokens
    # A turn boundary or lost speech took its start or its end, and with it perhaps a "not" or an "if".
    headless: bool = False
    unfinished: bool = False


def split_sentences(transcript: Transcript, first_word: int, end_word: int, grammar: Grammar | None) -> list[Sentence]:
    """Without a grammar the tokens have no parts of speech."""
    tokens = _tokenize(transcript, first_word, end_word)
    starts = [
        index
        for index, (before, token) in enumerate(pairwise(tokens), 1)
        if token.word != before.word and (_follows_stop(transcript, token.word) or _follows_gap(transcript, token.word))
    ]
    sentences: list[Sentence] = []
    for piece in _cut(tokens, starts):
        parts = [piece] if grammar is None else _split_at_pauses(grammar.retagged(_tagged(piece, grammar)), grammar)
        sentences += (
            Sentence(
                part,
                headless=part is parts[0] and _is_mid_sentence(transcript, part[0].word),
                unfinished=part is parts[-1] and _is_mid_sentence(transcript, part[-1].end_word),
            )
            for part in parts
        )
    return sentences


def clause_starts(tokens: Tokens, grammar: Grammar) -> list[int]:
    """Where a sentence's main clauses start, or it starts afresh after "--". "But" never divides two clauses."""
    starts = [0]
    for index in range(1, len(tokens) - 3):
        head = tokens[max(starts[-1], index - _SCOPE_TOKENS) : index]
        # A cut inside "if it rains and I have time" would lose half of the condition.
        if head[-1].text == "--" or (
            len(head) > 2
            and _starts_clause(tokens, index, grammar)
            and main_verb(head) is not None
            and not grammar.conditions.search(plain(head))
        ):
            starts.append(index)
    return [start for start in starts if not start or tokens[start].word != tokens[start - 1].word]


def _cut(tokens: Tokens, starts: list[int]) -> list[Tokens]:
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)]) if start < end]


def _split_at_pauses(tokens: Tokens, grammar: Grammar) -> list[Tokens]:
    """Whisper sometimes stops punctuating. A pause between two main clauses then stands in for the full stop."""
    if len(tokens) < _RUN_ON_TOKENS or sum(token.text == "," for token in tokens) * _RUN_ON_TOKENS > len(tokens):
        return [tokens]
    starts = [0]
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        if token.pause_s < _SENTENCE_PAUSE_S or before.pos in _OPEN_ENDS:
            continue
        head, rest = tokens[max(starts[-1], index - _SCOPE_TOKENS) : index], tokens[index : index + 12]
        opener = grammar.openers.match(plain(rest)) or grammar.connectives.match(plain(rest))
        fresh = bool(opener) or (_has_subject(rest, 0) and not _is_afterthought(rest, grammar))
        # "If it rains ... we stay at home" is one sentence, however long the pause.
        waiting = grammar.conditions.search(plain(head[-_CONDITION_TOKENS:]))
        if fresh and not waiting and main_verb(head) is not None:
            starts.append(index)
    return _cut(tokens, starts[1:])


def _is_afterthought(tokens: Tokens, grammar: Grammar) -> bool:
    """It may be a hedge on what came before, as in "Go is faster, I would guess"."""
    return bool(grammar.scopes.search(plain(tokens[:4])))


def _starts_clause(tokens: Tokens, index: int, grammar: Grammar) -> bool:
    before, token = tokens[index - 1], tokens[index]
    if token.word == before.word or grammar.fillers.match(plain(tokens[index - 1 : index + 3])):
        return False
    paused = token.pause_s >= _SENTENCE_PAUSE_S
    if token.lower in grammar.joiners:
        joint_subject = before.pos is Pos.NAME or before.lower == "you"  # "Ada and I"
        new_subject = tokens[index + 1].pos is Pos.PRONOUN and not joint_subject
        set_apart = before.text in {",", ";", "-", "..."} or paused or new_subject
        return set_apart and _has_subject(tokens, index + 1)
    spliced = before.text in {";", "..."} or (before.text == "," and token.pos is Pos.PRONOUN)
    if not (spliced or (paused and before.pos in {Pos.NUMBER, Pos.ADVERB, Pos.ADJECTIVE, *NOUNS})):
        return False
    return _has_subject(tokens, index) and not _is_afterthought(tokens[index : index + 4], grammar)


def _has_subject(tokens: Tokens, start: int) -> bool:
    for index in range(start, start + 6):
        if at(tokens, index).pos is Pos.FINITE_VERB:
            return index > start
        if at(tokens, index).pos not in {Pos.ADVERB, *_SUBJECT_STARTS}:
            break
    return False


def _follows_stop(transcript: Transcript, word: int) -> bool:
    before, text = transcript.words[word - 1].text.strip(), transcript.words[word].text
    if not _STOP.search(before) or (before[-1].isascii() and not text[:1].isspace()):
        return False
    ordinal = transcript.language in _ORDINAL_LANGUAGES and re.search(r"(?<!\d)\d{1,2}\.$", before)
    if ordinal or _ABBREVIATION.fullmatch(before):
        return bool(_FRESH_START.match(text))
    return not (before.endswith(("..", "…")) and text.strip()[:1].islower())


def _follows_gap(transcript: Transcript, word: int) -> bool:
    before, after = transcript.words[word - 1], transcript.words[word]
    following = bisect_right(transcript.gaps, before.start_s, key=_middle_s)
    return following < len(transcript.gaps) and _middle_s(transcript.gaps[following]) < after.start_s


def _middle_s(gap: Span) -> float:
    return (gap.start_s + gap.end_s) / 2


def _is_mid_sentence(transcript: Transcript, word: int) -> bool:
    if not 0 < word < len(transcript.words) or _follows_stop(transcript, word):
        return False
    before, after = transcript.words[word - 1], transcript.words[word]
    if _follows_gap(transcript, word) or before.text.endswith(","):
        return True
    text = after.text.strip()
    # English "I" has its capital anywhere in a sentence.
    capital = text[:1].isupper() and not re.match(r"I\b", text)
    return not capital and after.start_s - before.end_s < _SENTENCE_PAUSE_S


def _tokenize(transcript: Transcript, first_word: int, end_word: int) -> Tokens:
    words = transcript.words[first_word:end_word]
    text = "".join(word.text for word in words)
    word_ends = list(accumulate(len(word.text) for word in words))
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        index = bisect_right(word_ends, match.start())
        starts_word = index > 0 and bool(tokens) and tokens[-1].word != first_word + index
        tokens.append(
            Token(
                match[0],
                word=first_word + index,
                end_word=first_word + bisect_right(word_ends, match.end() - 1) + 1,
                offset=match.start(),
                spaced=text[match.start() - 1 : match.start()].isspace(),
                pause_s=words[index].start_s - words[index - 1].end_s if starts_word else 0.0,
            )
        )
    return tuple(tokens)


def _tagged(tokens: Tokens, grammar: Grammar) -> Tokens:
    texts = ["I" if token.text == "i" else token.text[:_LONGEST_TAGGED_WORD].replace("’", "'") for token in tokens]
    analyses = [
        analysis
        for start in range(0, len(texts), _TAGGED_AT_ONCE)
        for analysis in _tagger(grammar.tagger_model).tag_sent(texts[start : start + _TAGGED_AT_ONCE])
    ]
    tagged: list[Token] = []
    for token, (text, lemma, tag) in zip(tokens, analyses, strict=True):
        pos = grammar.parts_of_speech.get(tag, Pos.OTHER) if re.search(r"\w", text) else Pos.PUNCTUATION
        rarity = _rarity(grammar.tagger_model, text) if pos in NOUNS else 0.0
        tagged.append(replace(token, tag=tag, lemma=lemma.lower(), pos=pos, rarity=rarity))
    return tuple(tagged)


@lru_cache(maxsize=50_000)
def _rarity(model: str, noun: str) -> float:
    return -float(_tagger(model).tag_word(noun)[0][1])


@cache
def _tagger(model: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / model))
