"""What each page shows. A page is a function from a request to the values of the template of the same name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TypeVar

from starlette.requests import Request

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...graph.search import finding
from ...graph.search.filters import Filters
from ...graph.warehouse.published import NothingPublishedError, Published, Row
from ...speech.identification.decisions import load_decisions
from . import answers, entities, episodes
from . import review as reviewing
from .links import VoiceLinks

T = TypeVar("T")

_QUOTES, _LISTED, _NEIGHBOURS, _QUEUE = 20, 100, 14, 12


@dataclass(frozen=True)
class Visit:
    request: Request
    archive: Archive
    published: Published
    links: VoiceLinks
    pending: Sequence[answers.Answer]

    def text(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def day(self, name: str) -> date | None:
        try:
            return date.fromisoformat(self.text(name)) if self.text(name) else None
        except ValueError:
            raise PodfactsError(f"{self.text(name)} is not a date. Write it as 2026-01-31.") from None

    def number(self, name: str) -> int:
        number = self.text(name) or "1"
        if not (number.isdecimal() and len(number) < 7 and int(number)):
            raise PodfactsError(f"There is no {name} {number}.")
        return int(number)

    def paged(self, size: int, fetch: Callable[[int, int], list[T]]) -> Row:
        """`fetch` takes a limit and an offset."""
        page = self.number("page")
        found = fetch(size + 1, (page - 1) * size)
        return {"found": found[:size], "page": page, "more": len(found) > size}


def search(visit: Visit) -> Row:
    published, text = visit.published, visit.text("q")
    (totals,) = published.rows("""
        SELECT count(*) AS listed, count(*) FILTER (status IN ('done', 'partial')) AS episodes,
               coalesce(sum(duration_s) FILTER (status IN ('done', 'partial')), 0) AS duration_s,
               (SELECT count(*) FROM facts WHERE NOT recurring) AS facts,
               (SELECT count(*) FROM voices WHERE speaker IS NULL) AS unnamed
        FROM episodes""")
    if not totals["listed"]:
        raise NothingPublishedError("The archive has no episodes.")
    speaker_ids, show_ids = ([visit.text(name)] if visit.text(name) else None for name in ("speaker", "show"))
    filters = Filters(speaker_ids, show_ids, since=visit.day("since"), until=visit.day("until"))
    by = "meaning" if visit.text("by") == "meaning" else "words" if visit.text("by") == "words" else "both"
    fetch = partial(finding.find, published, text, by=by) if text else partial(finding.latest_facts, published)
    return visit.paged(_QUOTES, partial(fetch, filters)) | {
        "searching": any(visit.text(name) for name in ("q", "speaker", "show", "since", "until")),
        "totals": totals,
        "people": published.rows("FROM people ORDER BY name, person_id"),
        "shows": published.rows("FROM shows ORDER BY title"),
    }


def episode_list(visit: Visit) -> Row:
    return visit.paged(_LISTED, lambda *page: episodes.newest(visit.published, *page))


def episode(visit: Visit) -> Row:
    published, key = visit.published, visit.request.path_params["key"]
    shown, turns = episodes.episode(published, key), episodes.turns(published, key)
    lanes = episodes.lanes(published, key, turns)
    for answer in visit.pending:
        if isinstance(answer, answers.Reassign | answers.VoiceAnswer) and answer.episode_id == key:
            for turn in turns:
                if _concerns(answer, turn):
                    turn["pending"] = ("not " if isinstance(answer, answers.Reject) else "") + answer.name
    gaps = published.rows("SELECT start_s, end_s FROM gaps WHERE episode_id = $id", id=key)
    return {
        "episode": shown,
        "passages": sorted([*turns, *gaps], key=lambda passage: passage["start_s"]),
        "lanes": lanes,
        "duration_s": max(shown["duration_s"] or 1, turns[-1]["end_s"] if turns else 0),
        "facts": finding.latest_facts(published, Filters(episode_id=key), 100_000),
        "has_audio": episodes.has_audio(visit.archive, key),
        "findings": published.rows("FROM findings WHERE episode_id = $id ORDER BY severity", id=key),
        "labels": answers.labels(published, key),
        "people": entities.people(published),
        "candidates": _candidates(visit, [key]),
        **_last_decision(visit),
    }


def entity_list(visit: Visit) -> Row:
    published, name = visit.published, visit.text("name")[:200]
    return {"people": entities.people(published, name), "topics": entities.topics(published, name, _LISTED)}


def entity(visit: Visit) -> Row:
    published, key = visit.published, visit.request.path_params["key"]
    shown = published.entity(key)
    filters = Filters(episode_id=visit.text("episode") or None, about=key, tied_to=visit.text("with") or None)
    return visit.paged(_QUOTES, partial(finding.latest_facts, published, filters)) | {
        "entity": shown,
        "appearances": entities.appearances(published, key),
        "neighbours": entities.neighbours(published, key, _NEIGHBOURS),
        "other": filters.tied_to and published.entity(filters.tied_to),
        "episode": filters.episode_id and episodes.episode(published, filters.episode_id),
        "people": entities.people(published) if shown["speaks"] else [],
    }


def review(visit: Visit) -> Row:
    published = visit.published
    answered = {(each.episode_id, each.voice) for each in visit.pending if isinstance(each, answers.VoiceAnswer)}
    questions = reviewing.questions(published, visit.links.current(patience_s=0.1), answered)
    wanted = visit.text("episode"), visit.text("voice")
    # Once a question is answered the next takes its number, so those that were skipped do not come back at once.
    numbered = (visit.number("question") - 1) % max(len(questions), 1)
    place = next((place for place, question in enumerate(questions) if wanted in question.keys), numbered)
    shown = {"questions": questions, "place": place, "queue": range(len(questions))[place - place % _QUEUE :][:_QUEUE]}
    if questions:
        question = questions[place]
        suggested = question.lead["suggested_speaker"]
        shown |= {
            "question": question,
            "has_audio": episodes.has_audio(visit.archive, question.lead["episode_id"]),
            "clips": reviewing.own_clips(published, question),
            "known_clips": reviewing.known_clips(published, suggested) if suggested else [],
            "candidates": _candidates(visit, question.episode_ids),
            "labels": answers.labels(published, question.lead["episode_id"]),
        }
    return shown | {"people": entities.people(published), **_last_decision(visit)}


def _candidates(visit: Visit, episode_ids: Sequence[str]) -> list[str]:
    """The feed still lists a name that was forgotten or merged away, and one click on it would bring it back."""
    decisions = load_decisions(visit.archive)
    sql = "SELECT DISTINCT show_id FROM episodes WHERE list_contains($ids, episode_id)"
    shows = [row["show_id"] for row in visit.published.rows(sql, ids=list(episode_ids))]
    listed = reviewing.candidates(visit.published, episode_ids)
    return [name for name in listed if not any(decisions.is_retired(name, show_id) for show_id in shows)]


def _concerns(answer: answers.Reassign | answers.VoiceAnswer, turn: Row) -> bool:
    if isinstance(answer, answers.Reassign):
        return answer.start_s <= (turn["start_s"] + turn["end_s"]) / 2 < answer.end_s
    return answer.voice == turn["voice"]


def _last_decision(visit: Visit) -> Row:
    decisions = load_decisions(visit.archive)
    if not decisions.standing:
        return {}
    summary = decisions.standing[-1].summary
    for row in visit.published.rows("SELECT episode_id, title FROM episodes WHERE contains($s, episode_id)", s=summary):
        summary = summary.replace(row["episode_id"], f"“{row['title']}”")
    return {"last_decision": summary, "decisions": decisions.fingerprint}
