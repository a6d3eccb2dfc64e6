"""The rules for English. Tags are those of the British National Corpus (C5)."""

import re
from dataclasses import replace

from ...core.records.facts import SPEAKER
from .grammar import Grammar, Referent
from .tokens import NOUNS, VERBS, Pos, Token, Tokens, at, phrases, plain, words

_TAGS = {
    Pos.NOUN: "NN NN0 NN1 NN2",
    Pos.NAME: "NP0",
    Pos.NUMBER: "CRD",
    Pos.ADJECTIVE: "AJ0 AJC AJS ORD",
    Pos.ADVERB: "AV0 XX0",
    Pos.DETERMINER: "AT0 DT0 DPS",
    Pos.PRONOUN: "PNP PNI EX0",
    Pos.PREPOSITION: "PRP PRF TO0",
    Pos.CONJUNCTION: "CJC",
    Pos.SUBORDINATOR: "CJS CJT AVQ DTQ PNQ",
    Pos.FINITE_VERB: "VBB VBD VBZ VDB VDD VDZ VHB VHD VHZ VM0 VVB VVD VVZ",
    Pos.VERB: "VBG VBI VBN VDG VDI VDN VHG VHI VHN VVG VVI VVN",
}
_PRONOUNS: dict[str, Referent] = {
    **dict.fromkeys(words("he she him his her hers"), "person"),
    **dict.fromkeys(words("it its"), "thing"),
    **dict.fromkeys(words("they them their theirs"), "plural"),
    **dict.fromkeys(words("here ones others former latter us ours yours yourself yourselves y'all ya"), "other"),
}
_TIMES = words("year month week morning summer winter spring autumn days")
_LINKS = phrases("the same|the other|the rest|the two|the first one|another|as well|either way|do so|or so|instead$")
_GENERIC_YOU = phrases(r"you (?:\w+ly )?(?:can|ca n't|should|need|have to|do n't (?:need|have to))")
_EMPTY_IT = re.compile(r"it (?:'s|is) (?:not |very |\w+ly )*\w+ (?:for \w+ )?to \w+ (?:an?|the) ")
_THIRD_PERSON = {"am": "is", "'m": "is", "have": "has", "'ve": "has", "'ll": "will", "do": "does", "go": "goes"}


def _is_statement(tokens: Tokens) -> bool:
    first, last = tokens[0], tokens[-1]
    if first.pos in {Pos.FINITE_VERB, Pos.CONJUNCTION} or first.tag in {"DTQ", "PNQ", "VVI", "TO0", "CJT"}:
        return False
    if first.lower in {"because", "how", "why", "where", "like", "not", "just", "especially", "even", "whereas"}:
        return False
    if last.pos in {Pos.DETERMINER, Pos.CONJUNCTION, Pos.SUBORDINATOR} or last.tag.startswith(("VB", "VD", "VH", "VM")):
        return False
    if last.lower in {"to", "of", "like", "so", "just", "very", "really", "i", "we", "not", "n't"}:
        return False
    # Each subordinate clause takes one finite verb, and the main clause needs its own.
    waiting = 0
    for index, token in enumerate(tokens):
        if token.pos is Pos.SUBORDINATOR:
            waiting += 1
        elif token.pos is Pos.FINITE_VERB and not (waiting and at(tokens, index - 1).pos is Pos.CONJUNCTION):
            if not waiting:
                return any(before.pos in {Pos.PRONOUN, *NOUNS} for before in tokens[:index])
            waiting -= 1
    return False


def _referent(tokens: Tokens, index: int) -> Referent | None:
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    word, rest = token.lower, plain(tokens[index : index + 9])
    if token.mention or token.text == "US" or _EMPTY_IT.match(rest):
        return None
    if word in _PRONOUNS:
        return _PRONOUNS[word]
    match word:
        case "this" | "these" | "those":
            points = after.lower not in {"who", *_TIMES}
        case "that":
            relative = before.pos in NOUNS and after.pos not in NOUNS
            points = not relative and not (before.pos in {Pos.ADJECTIVE, *VERBS} and _opens_clause(tokens, index + 1))
        case "there":
            points = token.tag != "EX0" and before.lower != "out"
        case "then":
            points = not any(earlier.lower == "if" for earlier in tokens[:index])
        case "one":
            points = after.pos not in {Pos.NUMBER, Pos.ADJECTIVE, *NOUNS} and after.lower not in {"of", "hundred"}
        case "you" | "your":
            points = not _GENERIC_YOU.search(plain(tokens))
        case "we" | "our":
            points = not _tells_shared_past(tokens)
        case _:
            points = bool(_LINKS.match(rest))
    return "other" if points else None


def _opens_clause(tokens: Tokens, index: int) -> bool:
    subject = at(tokens, index)
    if subject.pos in {Pos.PRONOUN, Pos.DETERMINER, Pos.NAME, Pos.SUBORDINATOR} or subject.tag == "NN2":
        return True
    return subject.pos is Pos.ADJECTIVE and at(tokens, index + 1).tag == "NN2"


def _tells_shared_past(tokens: Tokens) -> bool:
    """ "We" in the present may be anyone, up to all mankind. With a past deed and a name it includes the speaker."""
    subjects = [index for index, token in enumerate(tokens) if token.lower == "we"]
    return (
        len(subjects) == 1
        and at(tokens, _verb_after(tokens, subjects[0])).tag == "VVD"
        and any(token.mention for token in tokens)
        and not any(token.lower in {"i", "me", "my"} for token in tokens)
    )


def _verb_after(tokens: Tokens, subject: int) -> int:
    index = subject + 1
    while at(tokens, index).pos is Pos.ADVERB or at(tokens, index).lower in {"kind", "sort", "of"}:
        index += 1
    return index


def _third_person(tokens: Tokens) -> Tokens | None:
    changed = list(tokens)
    for index, token in enumerate(tokens):
        if token.mention or (
            token.text == "I" and at(tokens, index - 1).pos is Pos.NAME and _is_numeral(tokens, index)
        ):
            continue
        match token.lower:
            case "i":
                changed[index] = replace(token, text=SPEAKER)
                if at(tokens, index - 1).lower == "and" and _is_joint_subject(tokens, index):
                    continue
                position = _verb_after(tokens, index)
                verb = _conjugated(tokens, position)
                if verb is None:
                    return None
                changed[position] = verb
            case "me":
                changed[index] = replace(token, text=SPEAKER)
            case "my":
                changed[index] = replace(token, text=f"{SPEAKER}'s")
            case "we":
                changed[index] = replace(token, text=f"{SPEAKER} and others")
            case "our":
                changed[index] = replace(token, text="their")
            case "myself" | "mine" | "ourselves" if token.pos is not Pos.NOUN:
                return None
    return tuple(changed)


def _is_numeral(tokens: Tokens, index: int) -> bool:
    """As in "Elizabeth I was crowned", and unlike "At Google I was happy"."""
    return not any(token.pos in {Pos.PREPOSITION, *VERBS} for token in tokens[:index])


def _is_joint_subject(tokens: Tokens, index: int) -> bool:
    """As in "my wife and I live", where the verb is plural already."""
    for token in reversed(tokens[: index - 1]):
        if token.pos is Pos.FINITE_VERB:
            return token.lower in {"think", "believe", "guess", "know"}
        if token.pos is Pos.SUBORDINATOR:
            break
    return True


def _conjugated(tokens: Tokens, index: int) -> Token | None:
    verb = at(tokens, index)
    word = verb.lower
    if word == "'d":
        perfect = at(tokens, _verb_after(tokens, index)).tag in {"VBN", "VDN", "VHN", "VVN", "VVD"}
        return replace(verb, text="had" if perfect else "would", spaced=True)
    if word in {"wanna", "gotta", "gonna", "dunno", "ai"}:
        return None
    if word in {"put", "set", "read", "cut", "quit", "hit", "let", "bet"} or verb.pos not in VERBS:
        return None  # The tense cannot be told.
    if word in _THIRD_PERSON:
        text = _THIRD_PERSON[word]
    elif verb.tag in {"VM0", "VBD", "VDD", "VHD", "VVD", "VVN"}:
        return verb
    elif re.search(r"[^aeiou]y$", word):
        text = f"{word[:-1]}ies"
    else:
        text = f"{word}es" if word.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{word}s"
    # In "I live here and work there" a second verb would have to follow, but not in "I like to read and write".
    shared = any(
        token.pos is Pos.CONJUNCTION
        and at(tokens, _verb_after(tokens, position)).tag in {"VVB", "VVI", "VHB", "VHI", "VDB", "VBB"}
        for position, token in enumerate(tokens[index:], index)
    )
    return None if shared and word != "'ll" else replace(verb, text=text, spaced=True)


ENGLISH = Grammar(
    tagger_model="morphmodel_en.pgz",
    parts_of_speech={tag: pos for pos, tags in _TAGS.items() for tag in tags.split()},
    openers=phrases(r"""
        (?:and|but|so(?! (?:many|much|far|that|long))|yeah|yep|oh|um|uh|okay|ok|anyway|i mean(?! that)|you know)(?: ,)?
        (?:well|yes|no|now|right|like|look|see|sure|actually|also|again|plus|honestly|obviously|of course|exactly) ,
        (?:basically|essentially|definitely|absolutely|totally|in fact|by the way|for example|for instance) ,
    """),
    fillers=phrases(r", (?:you know|i mean|like|um|uh) ,|u[mh](?: ,)?"),
    joiners=words("and so"),
    chatter=phrases(r"""
        welcome|thanks?|hello|hi|hey|goodbye|bye|sorry|please|congrat\w+|my name|cheers|wow|gosh|blah
        (?:this|the|our|today 's|next|last|previous|another) (?:show|episode|podcast|conversation|segment|call)
        show notes|listeners?|(?:our|special) guests?|subscribe|patreon|tun(?:e|ing) in|joined by|joining (?:us|me)
        (?:i|we) (?:\S+ ){0,3}(?:talk|talking|talked|mention\w*|ask|asking|discuss\w*|chat|chatting|curious|wondering)
        i (?:\w+ly )?(?:wonder|agree|forgot|forget|mean|said|(?:do|ca) n't (?:\w+ )?(?:know|remember|recall))
        (?:like|as) (?:i|you|we) (?:said|say)|not sure|let 's|let me|questions?|you guys|earlier|, right$|you know
        or (?:whatever|something)|and (?:stuff|whatnot|so on)|et cetera|etc
    """),
    sponsor_cues=phrases(r"""
        brought to you by|(?:is|are) sponsored by|(?:our|today 's|this week 's) sponsors?|for sponsoring
        (?:promo|coupon|discount|offer) code|support for (?:this|the) (?:show|podcast|episode)
    """),
    other_voices=phrases(r"""
        (?:said|says?|saying|asked|asks|writes|wrote|replied|thought|thinking|goes|(?:told|tells?) \w+) (?:[,:"“]|like)
        (?<!that )(?:said|says|say|saying|(?:told|tells) (?:me|us)) (?:i|we|my|our|hey|oh|look|well|okay|no|yes)
        (?:'m|'re|'s|was|were|be) (?:\w+ )?like (?:[,"“]|oh|hey|well|okay|no|i|we)|and i quote|quote ,
        let 's (?:just )?(?:say|assume|pretend)|(?<!i )(?<!people )(?:imagine|suppose)|pretend|hypothetically|what if
    """),
    scopes=phrases(r"""
        if|unless|whether|when|whenever|until|assuming|provided|as long as|in case|maybe|perhaps|probably|possibl[ey]
        think|thinks|thought|believe[sd]?|guess|feel|feels|felt|hope[sd]?|hoping|hopefully|wish\w*|doubt\w*|assume[sd]?
        say|says|said|saying|tells?|told|claim\w*|argue[sd]?|according|heard|hear|read|wrote|writes|den(?:y|ies|ied)
        apparently|allegedly|supposedly|reported\w*|rumou?r\w*|myth|lie|false|wrong|true|seem\w*|idea|dream\w*|joke\w*
        suggest\w*|suspect\w*|expect\w*|predict\w*|imagine\w*|would|could|might|not that|not like|opinion|insist\w*
    """),
    doubts=phrases(r"""
        not|n't|no|never|nobody|none|neither|nor|hardly|barely|almost|nearly|or|likely|unlikely|kind of|sort of
        may|should|will|'ll|'d|going to|gonna|wants?|wanted|wanna|plans?|planned|tried|trying|kidding
    """),
    kind_cues=(
        (
            "recommendation",
            phrases(r"i (?:\S+ ){0,2}(?:recommend|suggest|encourage|advise)|you (?:\w+ )?should|my advice"),
        ),
        (
            "prediction",
            phrases(r"(?<!^i )(?<! i )(?:will|wo n't|(?:'s|is|are|'re) (?:not )?(?:gonna|going to be))|i predict"),
        ),
        (
            "opinion",
            phrases(r"""
                i (?:\S+ ){0,2}(?:think|believe|feel|guess|love|like|hate|prefer|find|hope|wish|doubt|suspect|say)
                my (?:opinion|view|favou?rite)|(?:to|for) me|should|ought|best|worst|great|good|bad|amazing|awesome
                cool|nice|terrible|awful|fantastic|interesting|important|beautiful|wonderful|overrated|underrated|fun
            """),
        ),
    ),
    first_person=words("i me my we our"),
    definite_articles=words("the"),
    vague_nouns=words("""
        thing stuff lot bit kind sort way time people person guy folk one point part case idea sense fact example
        reason problem issue question answer side piece place bunch couple number type level end day moment while
        today something anything everything nothing course ton term area aspect situation context story topic goal
        approach process difference experience work job world matter deal chance step rest beginning start use
        perspective challenge result solution version option amount minute second line top bottom middle name word
    """),
    is_statement=_is_statement,
    referent=_referent,
    third_person=_third_person,
    relation_patterns={
        "works_at": (
            r"<S> ~(?:works?|worked|working|interned|used to work) (?:as an? (?:\w+ ){1,3})?(?:at|for) <O>",
            r"<S> ~(?:is|was) (?:an?|the) (?:[\w-]+ ){0,3}(?:\w+(?:er|or|ist|ant|ect|ate)|lead|intern|c\wo) at <O>",
            r"<S> ~joined <O>",
        ),
        "leads": (r"<S> ~(?:leads|led|heads|headed|(?:is|was) (?:the )?(?:ceo|president|head|director) of) <O>",),
        "founded": (
            r"<S> ~(?:(?:co-?)?founded|(?:is|was) (?:the|a) (?:co-?)?founder (?:and \w+ )?of) <O>",
            r"<S> ~(?:started|founded) an? (?:company|startup|business) called <O>",
            r"<O> ~(?:co-?)?founded (?:in \d+ )?by <S>",
        ),
        "created": (
            r"<S> ~(?:created|built|invented|designed|developed|authored) (?:an? (?:\w+ ){1,3}called )?<O>",
            r"<S> ~(?:is|was) the (?:creator|author|inventor) of <O>",
            r"<O> ~(?:created|built|invented|designed|developed|written) (?:in \d+ )?by <S>",
        ),
        "released": (r"<S> ~(?:released|launched|published|announced) <O>",),
        "acquired": (r"<S> ~(?:acquired|bought) <O>", r"<O> ~(?:acquired|bought) (?:in \d+ )?by <S>"),
        "uses": (r"<S> ~(?:uses?|used|using|runs on|(?:written|built) (?:in|on|with)) <O>",),
        "studied_at": (r"<S> ~(?:studied (?:\w+ ){0,2}at|graduated from) <O>",),
        "lives_in": (r"<S> ~(?:lives? in|lived in|living in|moved to|grew up in|born in|(?:is|comes) from) <O>",),
        "located_in": (r"<S> ~(?:based|located|headquartered) in <O>",),
        "won": (r"<S> ~won <O>",),
        "recommends": (r"<S> ~recommends <O>",),
        "likes": (r"<S> ~(?:likes|loves|is an? (?:big |huge )?fan of) <O>",),
    },
    relation_padding="is|was|are|has|have|had|been|got|also|still|now|just|once|first|later|currently|actually|really"
    "|recently|originally|previously|mostly|highly|finally|eventually|already|always",
)
