"""The tables of `podfacts.duckdb`. The comments here are the ones that users read in DuckDB."""

from ...core.records.facts import PREDICATES
from .tables import Column, Table


def _text(name: str, comment: str) -> Column:
    return Column(name, "VARCHAR", comment)


_EPISODE = _text("episode_id", "The episode, and its partition key in Dagster.")
_TURN = _text("turn_id", "The turn.")
_FACT = _text("fact_id", "The fact.")
_START = Column("start_s", "DOUBLE", "Start, in seconds into the stored audio.")
_END = Column("end_s", "DOUBLE", "End, in seconds into the stored audio.")
_VOICE = _text(
    "voice", "An anonymous voice. It holds within one episode: SPEAKER_00 of two episodes is not one person."
)
_NAMING = (
    _text("speaker", "The person's name. NULL unless named with confidence."),
    _text("speaker_id", "The person's stable id, as in people and entities. NULL unless named."),
    _text("suggested_speaker", "A likely name that awaits review. Do not quote it."),
    _text("method", "How it was named: correction, enrolment, introduction, transcript, voice or feed."),
    Column("confidence", "DOUBLE", "How sure the name or suggestion is, from 0 to 1."),
)
_RECURRING = Column(
    "recurring", "BOOLEAN", "True within an intro, advert or other recurring text. Leave it out of counts."
)
_SCORES = "MAP(VARCHAR, DOUBLE)"

ARCHIVE_TABLES = (
    Table(
        "shows",
        "One row for each subscription.",
        (_text("show_id", "The show."), _text("title", "Its title."), _text("language", "The feed's language tag.")),
    ),
    Table(
        "people",
        "One row for each person in the roster.",
        (_text("person_id", "A stable id, which is also the entity_id."), _text("name", "The person's name.")),
    ),
    Table(
        "entities",
        "One row for each person, organisation, place, product, work or topic.",
        (
            _text("entity_id", "The entity."),
            _text("name", "Its fullest name."),
            _text("kind", "person, organisation, place, product, work or topic."),
            Column("aliases", "VARCHAR[]", "Other names and spellings by which it was mentioned."),
        ),
    ),
    Table(
        "recurring",
        "One row for each stretch whose wording occurs in three or more episodes, such as an intro or an advert.",
        (_EPISODE, _START, _END),
    ),
)

EPISODE_TABLES = (
    Table(
        "episodes",
        "One row for each episode that a feed has listed, whether processed or not.",
        (
            _EPISODE,
            _text("show_id", "The show."),
            _text("guid", "The feed's id for the episode."),
            _text("title", "Its title."),
            Column("published_at", "TIMESTAMP", "When it was published, in UTC. NULL if the feed does not say."),
            Column("duration_s", "DOUBLE", "Length of the stored audio, or the feed's figure before the download."),
            _text("language", "The language transcribed, or the feed's tag before that."),
            _text("status", "listed (not asked for), waiting, partial (some stages finished), done or failed."),
            _text("verdict", "verified, resolved_by_refinement, from_feed, unchecked or disputed. NULL until checked."),
            _text("verdict_before_refinement", "The verdict on the acoustic turns alone."),
            _text("error", "The stage that failed, and why."),
            _text("link", "The episode's web page."),
            _text("description", "The feed's description."),
            Column("from_transcript", "BOOLEAN", "True if an existing transcript stood in for transcription."),
        ),
    ),
    Table(
        "feed_cast",
        "One row for each person whom the feed names for an episode.",
        (
            _EPISODE,
            _text("name", "The name."),
            _text("role", "speaks, mentioned or absent."),
            _text("source", "description (the item's title or text), tag, or show (named for the whole feed)."),
        ),
    ),
    Table(
        "speech",
        "The diarization: one row for each stretch of a voice, overlap included.",
        (_EPISODE, _START, _END, _VOICE),
    ),
    Table(
        "voices",
        "One row for each voice of an episode.",
        (
            _EPISODE,
            _VOICE,
            *_NAMING,
            Column("talk_s", "DOUBLE", "Total length of its turns."),
            _text("state", "named, suggested, unknown, or too little audio to tell."),
        ),
    ),
    Table(
        "turns",
        "One row for each run of words by one voice.",
        (
            _TURN,
            _EPISODE,
            _START,
            _END,
            _VOICE,
            *_NAMING,
            Column("near_tie", "BOOLEAN", "True while it is in doubt which voice speaks. Such a turn has no speaker."),
            _text("text", "The words."),
        ),
    ),
    Table(
        "words",
        "One row for each word.",
        (
            _EPISODE,
            _text("turn_id", "The turn. NULL until identification has run."),
            _START,
            _END,
            _text("word", "The word with its punctuation."),
            Column("position", "INTEGER", "Its place in the episode, from 0."),
        ),
    ),
    Table("gaps", "Speech that no attempt could transcribe.", (_EPISODE, _START, _END)),
    Table(
        "near_ties",
        "One row for each turn that refinement weighed.",
        (
            _EPISODE,
            _START,
            _END,
            _text("acoustic_voice", "The voice that the acoustics favoured."),
            _VOICE,
            Column("settled", "BOOLEAN", "False if the turn stays in doubt."),
            _text("context", "The masked dialogue around the turn."),
            Column("probabilities", _SCORES, "The final probability of each candidate voice."),
            Column("decided", "BOOLEAN", "False if no voice led clearly, so that the turn kept its acoustic voice."),
            Column("acoustic_scores", _SCORES, "Each candidate's acoustic log probability."),
            Column("cue_scores", _SCORES, "Each candidate's score by the wording around the turn."),
            Column("llm_scores", _SCORES, "The LLM's log likelihood under each candidate. Empty if it was not asked."),
            _text("model", "The LLM that scored the dialogue."),
        ),
    ),
    Table(
        "findings",
        "What verification found.",
        (_EPISODE, _text("severity", "warning or discrepancy."), _VOICE, _text("reason", "What to look at or do.")),
    ),
    Table(
        "facts",
        "One row for each statement.",
        (
            _FACT,
            _EPISODE,
            _TURN,
            *_NAMING[:2],
            _START,
            _END,
            _text("quote", "The words as transcribed: an exact substring of the turn's text."),
            _text("statement", "The quote, rewritten to stand alone."),
            _text("kind", "claim, opinion, prediction, recommendation or personal experience."),
            _RECURRING,
            _text("repeat_of", "The earliest fact that makes the same claim. NULL for that one, so count those."),
            Column(
                "score",
                "DOUBLE",
                "From 0 to 1, how likely it is clear alone and worth keeping. Not whether it is true.",
            ),
        ),
    ),
    Table(
        "mentions",
        "One row for each time that an entity is spoken of.",
        (
            _text("entity_id", "The entity."),
            _EPISODE,
            _TURN,
            _text("fact_id", "The fact that quotes these words, if any."),
            _START,
            _END,
            _text("name", "The name as spoken."),
            _text("kind", "The kind of entity that it was taken for here."),
            _RECURRING,
        ),
    ),
    Table(
        "relations",
        "One row for each relation that a fact states.",
        (
            _text("subject", "A name as spoken, or the speaker's. NULL for a speaker who has no name."),
            _text("predicate", f"One of {', '.join(PREDICATES)}."),
            _text("object", "As subject."),
            _FACT,
            _EPISODE,
            _text("subject_id", "The subject's entity_id."),
            _text("object_id", "The object's entity_id."),
            Column("subject_is_speaker", "BOOLEAN", "True if the subject is whoever says the fact."),
            Column("object_is_speaker", "BOOLEAN", "True if the object is whoever says the fact."),
        ),
    ),
    Table(
        "results",
        "One row for each finished stage of an episode.",
        (
            _EPISODE,
            _text("stage", "The asset."),
            _text("model", "The models that made it."),
            Column("seconds", "DOUBLE", "How long that took."),
        ),
    ),
)
