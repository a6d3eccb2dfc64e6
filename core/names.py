"""People's names: one spelling to compare by, and whether two names can mean one person."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

TITLES = frozenset({
    "dr", "prof", "professor", "professorin", "doctor", "doktor", "mr", "mrs", "ms", "mx", "miss", "sir", "dame",
    "herr", "herrn", "frau", "rev", "reverend", "dipl", "med", "phil", "rer", "nat", "habil",
})  # fmt: skip
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "phd", "md", "esq", "mba"})
_LAST_LATIN_LETTER = "\u1eff"

# A name, then its short forms. Genealogical lists go too far: they make Anna of Hannah and Polly of Mary.
_SHORT_FORMS = """
abigail abby; alexander alex sascha; alexandra alex; andreas andi andy; andrew andy drew; anthony tony;
barbara barb babs; benedikt ben bene; benjamin ben benny; bradley brad; catherine cathy cate kate katie;
charles charlie chuck; charlotte lotte charlie; christian chris; christina chris tina; christine chris tine;
christoph chris; christopher chris; cynthia cindy; daniel dan danny dani; daniela dani; david dave; deborah deb debbie;
dennis denny; dominik dom; donald don; douglas doug; edward ed eddie ted; elisabeth lisa elli;
elizabeth liz lizzie beth betsy betsie; fabian fabi; florian flo; franziska franzi; frederick fred; friedrich fritz;
gabriele gabi; geoffrey geoff; gerald gerry jerry; gregory greg; jacob jake; james jim jimmy jamie; jeffrey jeff;
jennifer jen jenn jenny; jessica jess jessie; johannes hannes; john johnny; jonathan jon jonny; josef sepp;
joseph joe joey; joshua josh; judith judy; katharina kathi; katherine kathy kate katie; kathleen kathy;
kenneth ken kenny; kimberly kim; lawrence larry; leonard len leo; magdalena lena; manuel manu;
margaret maggie meg peggy; matthew matt mat; maximilian max; melanie mel; michael mike mikey michi micha;
nathan nate; nathaniel nate nathan; nicholas nick; nicolas nick nico; oliver olli ollie; pamela pam;
patricia pat patty trish; patrick pat; peter pete; philip phil; philipp phil; phillip phil; raymond ray;
rebecca becky becca; richard rich rick dick richie; robert rob bob bobby robbie; ronald ron; russell russ;
samantha sam; samuel sam; sebastian basti seb; stefanie steffi; stephanie steph steffi; stephen steve; steven steve;
susan sue susie; susanne susi; theodore theo ted; thomas tom tommy; timothy tim; tobias tobi toby; ulrich uli;
ulrike uli; ursula uschi; victoria vicky; vincent vince; william will bill billy; zachary zach zack
"""
_NICKNAMES = frozenset(
    frozenset((name, short)) for name, *shorts in map(str.split, _SHORT_FORMS.split(";")) for short in shorts
)


def name_key(name: str) -> str:
    """The name without case, accents, titles and punctuation: "Dr. José O'Neil-Ruiz" is "jose oneil ruiz"."""
    return " ".join(_parts(name))


def same_person(a: str, b: str) -> bool:
    """Whether a listener could take both names for one person. Not transitive: "Hannah" fits every Hannah."""
    short, long = sorted((a, b), key=lambda name: len(_parts(name)))
    few, many = _parts(short), _parts(long)
    if not few:
        return False
    if _same_word("".join(few), "".join(many)):
        return True
    if len(few) == 1:
        # "Dr. Meyer" is a surname, "Dr. Hannah" a first name, and "Meyer" alone is too little.
        titled = _words(short)[0] in TITLES
        return _same_first_name(few[0], many[0]) or (titled and _same_word(few[0], many[-1]))
    return (
        (_same_first_name(few[0], many[0]) or _is_initial(few[0], many[0]))
        and _same_word(few[-1], many[-1])
        and all(any(_same_word(x, y) or _is_initial(x, y) for y in many[1:-1]) for x in few[1:-1])
    )


def _words(name: str) -> list[str]:
    composed = unicodedata.normalize("NFKC", name)
    folded = "".join(anyascii(letter) if _is_latin(letter) else letter for letter in composed).casefold()
    unquoted = re.sub(r"['’ʼ`]", "", folded).replace("ph.d", "phd")
    return "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in unquoted).split()


def _is_latin(letter: str) -> bool:
    return letter <= _LAST_LATIN_LETTER and unicodedata.name(letter, "").startswith(("LATIN", "COMBINING"))


@lru_cache(maxsize=1 << 16)
def _parts(name: str) -> tuple[str, ...]:
    words = _words(name)
    while len(words) > 1 and words[0] in TITLES:
        del words[0]
    while len(words) > 2 and words[-1] in _SUFFIXES:
        del words[-1]
    return tuple(words)


def _same_word(a: str, b: str) -> bool:
    return a == b or without_umlauts(a) == without_umlauts(b)


def without_umlauts(word: str) -> str:
    """Mueller is Müller. The e of a final "oe" or "ue" is no umlaut: Joe is not Jo."""
    return re.sub(r"(?<=[aou])e(?=.)", "", word)


def _same_first_name(a: str, b: str) -> bool:
    return _same_word(a, b) or frozenset((a, b)) in _NICKNAMES


def _is_initial(a: str, b: str) -> bool:
    return min(len(a), len(b)) == 1 and a[0] == b[0]
