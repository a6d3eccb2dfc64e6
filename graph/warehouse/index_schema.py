"""The schema `internal`: what makes searching and publishing quick. It may change with any release."""

from .tables import Column, Table

CODE_COLUMNS = tuple(f"code{number}" for number in range(6))


def _table(name: str, comment: str, columns: str) -> Table:
    return Table(f"internal.{name}", comment, tuple(Column(*each.split(maxsplit=1)) for each in columns.split(";")))


# With what a search filters and sorts by, so that it joins nothing.
_SAID = """episode_id VARCHAR; show_id VARCHAR; published_at TIMESTAMP; speaker_id VARCHAR; turn_id VARCHAR;
           start_s DOUBLE; end_s DOUBLE"""
# Every publication reads all of these, and narrow whole numbers are read fastest.
_SHINGLE = "episode_id VARCHAR; hash INTEGER; position INTEGER; start_s DECIMAL(9, 3); end_s DECIMAL(9, 3)"

# Each episode's rows are made from that episode alone.
INDEX_TABLES = (
    _table("fact_wording", "Each fact's words, without case and accents.", f"{_SAID}; fact_id VARCHAR; folded VARCHAR"),
    _table(
        "turn_wording",
        "Each turn's words, without case and accents, a sentence a line, and where a long turn's sentences lie.",
        f'{_SAID}; folded VARCHAR; sentences STRUCT("first" INTEGER, "end" INTEGER, start_s DOUBLE, end_s DOUBLE)[]',
    ),
    _table(
        "meanings",
        "The signs of the sentence vector of each fact, and of each passage of a turn.",
        f"{_SAID}; fact_id VARCHAR; first INTEGER; end INTEGER; "
        + ";".join(f"{name} UBIGINT" for name in CODE_COLUMNS),
    ),
    _table("shingles", "A sample of each episode's runs of words.", _SHINGLE),
    _table(
        "claims",
        "What each fact claims. Facts of one form say the same.",
        """episode_id VARCHAR; fact_id VARCHAR; start_s DOUBLE; form BIGINT; keys BIGINT[]; stems VARCHAR;
           code UBIGINT[]""",
    ),
    _table(
        "senses",
        "Each name that an episode mentions, and what it means there.",
        """episode_id VARCHAR; name VARCHAR; full_name VARCHAR; kind VARCHAR; in_cast BOOLEAN; is_lone BOOLEAN;
           mentions INTEGER; sense BIGINT; block BIGINT; entity_id VARCHAR; decided BOOLEAN""",
    ),
)

STATE_TABLES = (
    _table("archive", "What made this file.", "format_version INTEGER; layout VARCHAR; vector_model VARCHAR"),
    _table(
        "published",
        "What each episode's rows were made from, and each table's digest of them as JSON.",
        "episode_id VARCHAR; fingerprint VARCHAR; vectors VARCHAR; digests VARCHAR",
    ),
    _table("echoes", "The shingles that recur.", _SHINGLE),
    _table("paraphrases", "Pairs of forms that make one claim, each way round.", "form BIGINT; other BIGINT"),
)
