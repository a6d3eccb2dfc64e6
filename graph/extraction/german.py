"""The rules for German. Tags are those of the Stuttgart-Tübingen tag set, as HanTa writes them."""

import re
from dataclasses import replace

from ...core.records.facts import SPEAKER
from .grammar import Grammar, Referent
from .tokens import NOUNS, Pos, Token, Tokens, at, phrases, plain, words

_TAGS = {
    Pos.NOUN: "NN NNA NNI",
    Pos.NAME: "NE FM",
    Pos.NUMBER: "CARD",
    Pos.ADJECTIVE: "ADJ(A) ADJ(D)",
    Pos.ADVERB: "ADV PTKNEG PROAV",
    Pos.DETERMINER: "ART PDAT PIAT PPOSAT",
    Pos.PRONOUN: "PPER PIS PDS",
    Pos.PREPOSITION: "APPR APPRART",
    Pos.CONJUNCTION: "KON",
    Pos.SUBORDINATOR: "KOUS PRELS PRELAT PWS PWAV PWAT",
    Pos.FINITE_VERB: "VA(FIN) VM(FIN) VV(FIN)",
    Pos.VERB: "VA(INF) VA(PP) VM(INF) VM(PP) VV(INF) VV(IZU) VV(PP)",
}
_POINTERS = phrases(r"""
    ihr|ihm|ihn|ihnen|ihre\w*|seine\w*|hier|dort|dann|damals
    dies\w*(?! (?:jahr|woche|monat))|jene\w*|solche\w*|andere\w*|beide\w*|de[rmns]selben?|das ganze|deswegen|deshalb
    so ein\w*|so ?et?was|sowas|(?:erst|zweit|letzt)ere\w*
""")
_IRREGULAR = {"bin": "ist", "habe": "hat", "hab": "hat", "werde": "wird", "werd": "wird", "tue": "tut", "tu": "tut"}
_STRONG_STEMS = {
    "geb": "gibt", "nehm": "nimmt", "seh": "sieht", "les": "liest", "sprech": "spricht", "brech": "bricht",
    "helf": "hilft", "treff": "trifft", "werf": "wirft", "empfehl": "empfiehlt", "stehl": "stiehlt", "ess": "isst",
    "vergess": "vergisst", "mess": "misst", "tret": "tritt", "werb": "wirbt", "sterb": "stirbt", "fahr": "fährt",
    "trag": "trägt", "schlag": "schlägt", "schlaf": "schläft", "fall": "fällt", "halt": "hält", "lass": "lässt",
    "lauf": "läuft", "fang": "fängt", "lad": "lädt", "wachs": "wächst", "wasch": "wäscht", "stoß": "stößt",
    "grab": "gräbt", "rat": "rät",
}  # fmt: skip
_PREFIX = "(?:ab|an|auf|aus|be|bei|durch|ein|ent|er|fest|her|hin|hoch|mit|nach|teil|über|um|unter|ver|vor|weg|zu)?"
_STRONG = re.compile(rf"({_PREFIX})({'|'.join(_STRONG_STEMS)})")


def _is_statement(tokens: Tokens) -> bool:
    first, last = tokens[0], tokens[-1]
    if first.pos in {Pos.FINITE_VERB, Pos.CONJUNCTION} or first.tag.startswith(("PW", "PREL", "VV(IMP")):
        return False
    if last.pos in {Pos.DETERMINER, Pos.CONJUNCTION, Pos.SUBORDINATOR} or last.lower in {"so", "also", "ich"}:
        return False
    verbs = [index for index, token in enumerate(tokens) if token.pos is Pos.FINITE_VERB]
    if first.pos is Pos.SUBORDINATOR:
        return first.lower in {"wenn", "als", "nachdem", "seit", "obwohl"} and len(verbs) > 1
    return bool(verbs) and not any(token.pos is Pos.SUBORDINATOR for token in tokens[: verbs[0]])


def _referent(tokens: Tokens, index: int) -> Referent | None:
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    if token.mention:
        return None
    match token.lower:
        case "er":
            return "person"
        case "sie":
            singular = after.pos is Pos.FINITE_VERB and not after.lower.endswith(("n", "sind"))
            return "person" if singular else "other"
        case "es" | "'s":
            points = not any(other.lower in {"gibt", "gab"} for other in tokens)
        case "da":
            points = token.pos is not Pos.SUBORDINATOR
        case "der" | "die" | "das" | "den" | "dem" if token.tag == "ART":
            points = after.pos in {Pos.FINITE_VERB, Pos.PUNCTUATION, Pos.PRONOUN, Pos.DETERMINER, Pos.ADVERB}
        case "sein":
            points = token.pos is Pos.DETERMINER and before.pos is not Pos.CONJUNCTION
        case _:
            points = token.tag == "PDS" or (token.tag == "PROAV" and after.text != ",")
            points = points or bool(_POINTERS.match(plain(tokens[index : index + 2])))
    return "other" if points else None


def _third_person(tokens: Tokens) -> Tokens | None:
    # A later "ich" is mostly an aside, as in "das ist glaube ich neu", or stands for anyone.
    if any(token.lower == "ich" for token in tokens[3:]):
        return None
    subjects = sum(token.lower == "ich" for token in tokens)
    changed = list(tokens)
    for index, token in enumerate(tokens):
        if token.mention:
            continue
        if token.lower == "ich":
            changed[index] = replace(token, text=SPEAKER)
        elif token.lower in {"mich", "mir"}:
            # Reflexive beside "ich", but with more than one clause its subject cannot be told.
            if subjects and sum(other.pos is Pos.FINITE_VERB for other in tokens) > 1:
                return None
            changed[index] = replace(token, text="sich" if subjects else SPEAKER)
        elif token.lower.startswith("mein") and token.pos is Pos.DETERMINER:
            genitive = token.lower in {"meiner", "meines"} and at(tokens, index - 1).pos is not Pos.PREPOSITION
            if genitive or at(tokens, index + 1).pos not in NOUNS:
                return None
            changed[index] = replace(token, text=f"{SPEAKER}s")
        elif subjects and (token.pos is Pos.FINITE_VERB or token.lower in _IRREGULAR):
            changed[index] = replace(token, text=_conjugated(token))
    for index, token in enumerate(tokens):
        # The tagger misses some spoken forms, as in "glaub ich", and they would be left in the first person.
        neighbours = (at(tokens, index - 1), at(tokens, index + 1))
        found = any(
            other.pos in {Pos.FINITE_VERB, Pos.SUBORDINATOR} or other.lower in _IRREGULAR for other in neighbours
        )
        if token.lower == "ich" and not found:
            return None
    return tuple(changed)


def _conjugated(verb: Token) -> str:
    """Only the present differs between the first and the third person, and not for modal verbs."""
    word = verb.lower
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    stem = re.sub(r"e?n$", "", verb.lemma)
    if verb.tag == "VM(FIN)" or word not in {stem, f"{stem}e", re.sub(r"el$", "le", stem)}:
        return verb.text
    if strong := _STRONG.fullmatch(stem):
        return strong[1] + _STRONG_STEMS[strong[2]]
    return f"{stem}et" if re.search(r"[dt]$|(?:[^aeiouäöülrhmn]|ch)[mn]$", stem) else f"{stem}t"


GERMAN = Grammar(
    tagger_model="morphmodel_ger.pgz",
    parts_of_speech={tag: pos for pos, tags in _TAGS.items() for tag in tags.split()},
    plural_tags=words("NN NNA"),
    capitalises_nouns=True,
    openers=phrases(r"""
        (?:also|ja|naja|na ja|ähm?|okay|ok|ich meine)(?: [,-])?|[,-]|\.\.\.
        (?:genau|nein|nee|gut|so|meine güte|mein gott) ,
    """),
    connectives=phrases(r"(?:und|aber|denn)(?: [,-])?|das heißt ,"),
    fillers=phrases(r", (?:ne|ja|gell) [?.]$|ähm?(?: ,)?|(?<=\w )(?:halt|sozusagen)(?= \w)"),
    stuttered=words("ich wir er es man und ein eine dass wenn in mit"),
    joiners=words("und"),
    chatter=phrases(r"""
        willkommen|danke|hallo|tschüss|guten (?:morgen|tag|abend)|begrüße\w*|entschuldigung|sorry|mein name
        (?:diese|unsere|nächste|letzte|heutige)\w? (?:sendung|folge|episode)|shownotes
        verlink\w+|unser gast|keine ahnung
    """),
    asides=phrases(r"""
        (?:ich|wir) (?:\S+ ){0,4}(?:reden|sprechen|besprochen|erwähnt|erzählen)|weiß (?:ich )?(?:\w+ )?nicht
        du|dich|dir|dein\w*|euch|euer|eure\w*|vorhin|frage|wie gesagt|oder so|und so|hörer\w*|zuhörer\w*|bitte
    """),
    questions=phrases(r"""
        (?:^|(?:^|, )(?:und|aber|also) )(?:was|wer|wie|wo|warum|wieso) (?:ist|war|hast|habt|kann) (?:du|ihr|man|das|es)
    """),
    sponsor_cues=phrases(
        r"präsentiert von|gesponsert von|unser\w* (?:sponsor|werbepartner)\w*|(?:rabatt|gutschein)code"
    ),
    offers=phrases(r"kostenlos|gratis|rabatt|neukunden|probemonat|\S+\.(?:de|com|at|ch)\S*"),
    other_voices=phrases(r"""
        (?:sagte?n?|gesagt|sagen|meinte?n?|fragte?|gefragt|dachte|gedacht|schreibt|schrieb)(?: \w+)? [:"„»]
        (?:sagte?n?|gesagt|sagen|meinte?n?|gefragt)(?: \w+)? (?:, )?(?:ich|wir|mein\w*|hey|okay|ja|nein)|zitat
        , (?:sagte?|meinte?|rief|schrieb) (?!ich)\w+
        angenommen|stell\w* (?:dir|euch|sie sich) (?:mal )?vor|nehmen wir (?:mal )?an|nach dem motto
    """),
    reports=phrases(r"(?:kritiker|leute|manche|viele|er|sie|die) (?:sag|behaupt|argumentier|mein)\w+|laut|zufolge"),
    retractions=phrases(r"(?:nur )?(?:spaß|scherz|quatsch)|stimmt (?:\w+ ){0,2}nicht|(?:ist|war) (?:\w+ )?falsch"),
    conditions=phrases("wenn|falls|ob|sofern|solange|sobald|vorausgesetzt"),
    scopes=phrases(r"""
        vielleicht|wahrscheinlich|vermutlich|möglicherweise|eventuell|wohl
        glaub\w*|denk\w*|dachte\w*|finde|meint\w*|hoff\w+|vermut\w+|sag\w+|gesagt|behaupt\w+|laut|zufolge|gehört
        angeblich|anscheinend|scheinbar|schein\w+|gerücht\w*|soll\w*|sei|seien|wäre\w*|hätte\w*|würde\w*|könnte\w*
        vernehmen|bestreit\w+|falsch|stimmt|meinung|idee
    """),
    doubts=phrases(
        r"nicht|nie|niemals|kein\w*|niemand|weder|kaum|fast|beinahe|oder|will|woll\w+|möchte\w*|wird|werde\w*"
    ),
    kind_cues=(
        ("recommendation", phrases(r"empfehle|kann (?:\S+ ){0,8}empfehlen|empfehlenswert|man sollte|sollte man")),
        (
            "prediction",
            phrases(r"(?:wird|werden) (?:\S+ )*(?:sein|haben|geben|kommen|bleiben|werden)|in zukunft|künftig"),
        ),
        (
            "opinion",
            phrases(r"""
                (?:glaube?|denke|finde?|halte|hoffe|vermute|mag|liebe) ich|meiner meinung|meines erachtens
                ich (?:glaube?|denke|finde?|halte|hoffe|vermute|mag|liebe)|sollte\w*|müsste\w*|leider|super
                (?:gut|schlecht|toll|cool|spannend|interessant|wichtig|schön|furchtbar|schlimm)(?:e[mnrs]?)?
            """),
        ),
        ("personal experience", phrases("ich|wir|mein|meine")),
    ),
    name_cues=(
        ("work", phrases(r'(?:buch|roman|film|album|lied|serie|podcast|artikel) (?:namens )?(?:["„»] )?<>')),
        (
            "product",
            phrases(r"(?:app|software|tool|programm|tarif|plugin) (?:namens )?<>|(?:be)?nutz\w+ <>|<> \d+\.\d\S*"),
        ),
        ("organisation", phrases(r"(?:firma|partei|verein|bei) <>")),
    ),
    title_cues=phrases(r'(?:buch|roman|film|album|lied|serie|artikel)(?: namens| mit dem titel)? ["„»]$'),
    first_person=words("ich mich mir mein meine meinem meinen meiner meines wir uns unser unsere unseren unserem"),
    says="sagt",
    definite_articles=words("der die das den dem des"),
    vague_nouns=words("""
        ding sache zeug art weise zeit leute mensch punkt teil fall idee sinn beispiel grund problem frage antwort
        seite stelle ende anfang tag moment thema geschichte situation bereich prinzip mal bisschen menge richtung
        option möglichkeit ziel ergebnis lösung unterschied schritt endeffekt form name wort rest ganze
    """),
    vague_adjectives=words("gut groß klein neu alt ganz ander eigen bestimmt einzeln erst letzt nächst schön richtig"),
    retagged=lambda tokens: tokens,
    is_statement=_is_statement,
    referent=_referent,
    substituted=lambda tokens, index, name: (*tokens[:index], *name, *tokens[index + 1 :]),
    third_person=_third_person,
    relation_patterns={
        "works_at": (r"<S> arbeitete? ~(?:bei|für) <O>", r"<S> hat ~(?:bei|für) <O> gearbeitet"),
        "leads": (
            r"<S> (?:leitete?|(?:ist|war) ~(?:der |die )?(?:neue )?(?:chef|chefin|vorsitzender?)(?: von)?) ~<O>",
        ),
        "founded": (r"<S> gründete ~<O>", r"<S> hat ~<O> ~gegründet", r"<O> wurde ~von <S> gegründet"),
        "created": (
            r"<S> (?:entwickelte|erfand|baute) ~<O>",
            r"<S> hat ~<O> ~(?:entwickelt|erfunden|gebaut)",
            r"<O> wurde ~von <S> (?:entwickelt|erfunden|gebaut|geschrieben)",
        ),
        "released": (r"<S> hat ~<O> ~veröffentlicht",),
        "acquired": (r"<S> hat ~<O> ~(?:gekauft|übernommen)", r"<O> wurde ~von <S> (?:gekauft|übernommen)"),
        "uses": (r"<S> (?:nutzt|benutzt|verwendet) ~<O>", r"<S> hat ~<O> ~(?:genutzt|benutzt|verwendet)"),
        "studied_at": (r"<S> hat ~an <O> (?:\w+ )?studiert",),
        "lives_in": (r"<S> (?:(?:wohnte?|lebte?) ~in|(?:kommt|stammt) ~aus) <O>", r"<S> ist ~in <O> aufgewachsen"),
        "located_in": (r"<S> (?:liegt|sitzt) ~in <O>",),
        "won": (r"<S> hat ~<O> gewonnen", r"<S> gewann ~<O>"),
        "recommends": (r"<S> empfiehlt ~<O>",),
        "likes": (r"<S> (?:mag|liebt) ~<O>",),
    },
    relation_padding=r"auch|noch|jetzt|ja|schon|früher|lange|inzwischen|mittlerweile|gerade|seit \d+|\d+"
    r"|(?:seit )?\w+ jahren?(?: lang)?",
)
