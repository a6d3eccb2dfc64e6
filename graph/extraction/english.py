"""The words and patterns of English. Tags are those of the British National Corpus (C5)."""

from . import english_rewording, english_syntax
from .grammar import Grammar
from .tokens import Pos, phrases, words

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
_I = r"i (?:(?:\w+ly|do|n't|would|'d|also|still|just|kind of) )*"
_START = r"(?:^|(?:^|, )(?:and|so|but) )"  # Of a main clause.
_WORKS = "book|novel|paper|article|essay|film|movie|album|song|series|podcast"
_PRODUCTS = "tool|app|library|framework|language|database|product|software|editor|browser|phone|camera|car"

ENGLISH = Grammar(
    tagger_model="morphmodel_en.pgz",
    parts_of_speech={tag: pos for pos, tags in _TAGS.items() for tag in tags.split()},
    plural_tags=words("NN2 NN0"),
    capitalises_nouns=False,
    openers=phrases(r"""
        (?:(?:and|so) )?(?:yeah|yep|oh|um|uh|okay|ok|anyways?|i mean(?! that)|you know(?= ,| i | we ))(?: ,)?
        (?:well|yes|no|now|right|look|see|sure|honestly|obviously|of course|exactly|like|alright|basically|my god) ,
        (?:definitely|absolutely|totally|for sure|by the way|first of all) ,
        (?:like|as) (?:i|you) (?:said|mentioned|were saying|was saying)(?: earlier| before)? ,
        to (?:be (?:clear|honest|fair)|your point|(?:answer|(?:come|go|get) back to) (?:your|the) question(?: \w+ly)?) ,
        (?:long story short|you know what|the thing is|here 's the thing) [,-]
        [,-]|\.\.\.
    """),
    connectives=phrases(r"""
        (?:and|but|so(?! (?:many|much|far|that|long))|because(?! of))(?: ,)?|then(?: ,)?(?= )
        (?:actually|also|again|plus|in fact|for example|for instance|however) ,
    """),
    fillers=phrases(r"""
        , (?:right|you know|okay) [?.]$|, so(?: \.\.\.)?$|, (?:you know|i mean|u[mh]) ,|(?<=[-;] )(?:you know|i mean) ,
        , like ,|u[mh](?: ,)?|, if that makes sense(?= \.$|$)
    """),
    stuttered=words("i we you they he she it the a an and but to of if my our this there when"),
    joiners=words("and so"),
    chatter=phrases(r"""
        welcome(?= to| back| \W|$)|thanks?(?= you| for| so)|hello|goodbye|bye|sorry|congrat\w+|my name|cheers|blah
        (?:this|the|our|today 's|next|last|previous|another) (?:show|episode|segment)|this (?:podcast|conversation)
        show notes|listeners|the listener|rate (?:and|or) review|(?:our|special) guests?|patreon|tun(?:e|ing) in
        i (?:\S+ ){0,2}(?:curious|wondering|wonder)|let me|you guys|joined by|joining (?:us|me)
        (?:go|head)(?: over)? to \S+\.\w{2,}\S*|co-?hosts?
    """),
    asides=phrases(r"""
        (?:i|we) (?:\S+ ){0,3}(?:talk|talking|talked|mention\w*|ask|asking|discuss\w*|chat|chatting)
        i (?:\w+ly )?(?:agree|forgot|forget|mean|said|(?:do|ca) n't (?:\w+ )?(?:know|remember|recall))
        (?:like|as) (?:i|you|we) (?:said|say)|not sure|let 's|questions?|earlier|please|wow|gosh|subscribe
        i (?:\w+ly |just |do )?(?:want to|wanna|'m gonna|'m going to)|or (?:whatever|something)
        you (?:'ve |were |just )?(?:said|saying|mentioned|talked|talking)
    """),
    questions=phrases(rf"""
        {_START}(?:what|who|why|how|where) (?:do|does|did|is|are|was|were|can|would|will|should) (?:you|we|they|it)
        {_START}what (?!(?:i|we|you|they|he|she|it) )(?:\w+ ){{2,6}}is it(?! (?:'s|is|was|has|does|can|will)\b)
    """),
    sponsor_cues=phrases(r"""
        brought to you by|(?:is|are|'re) sponsored by|(?:our|today 's|this week 's) sponsors?|for sponsoring
        (?:promo|coupon|discount|offer) code|support for (?:this|the) (?:show|podcast|episode)
    """),
    offers=phrases(r"""
        free trial|(?:percent|%) off|for free|sign up|at checkout|learn more|get started|dot com|\S+\.(?:com|io|fm)\S*
    """),
    other_voices=phrases(r"""
        (?:said|says?|saying|asked|asks|writes|wrote|replied|thought|thinking|goes|(?:told|tells?) \w+) (?:[,:"“]|like)
        (?<!that )(?:said|says|say|saying|(?:told|tells) (?:me|us)) (?:i|we|my|our|hey|oh|look|well|okay|no|yes)
        (?:'m|'re|'s|was|were|be) (?:\w+ )?like (?:[,"“]|oh|hey|well|okay|no|i|we)|and i quote|quote ,
        , (?:said|says|cried|replied|answered|asked)|, (?:\S+ ){1,3}(?:said|says|told (?:me|us))(?= ,| \.|$)
        (?:cried|exclaimed|replied|whispered|shouted)
        let 's (?:just )?(?:say|assume|pretend)|(?<!i )(?<!people )(?:imagine|suppose)|pretend|hypothetically|what if
    """),
    reports=phrases(r"""
        (?:people|critics|some|many|they|he|she|others|everyone|everybody) (?:\w+ )?(?:says?|said|claim\w*|argue[sd]?)
        according to|the (?:argument|claim|myth|story|theory) (?:is|was|goes)
    """),
    retractions=phrases(r"""
        (?:just|only|'m) (?:kidding|joking)|no ,? ?wait|scratch that|take that back|i misspoke
        ^(?:actually , no|not really)
        (?:that|this|which) (?:'s|is|was) (?:\w+ )?(?:not true|wrong|false|nonsense|a (?:myth|lie|joke))|^or so
    """),
    conditions=phrases(
        "if|unless|whether|(?<!i )once|when|whenever|until|assuming|provided|as long as|in case|only because"
    ),
    scopes=phrases(r"""
        maybe|perhaps|probably|possibl[ey]|for example|for instance|how|why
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
            phrases(rf"{_I}(?:recommend|suggest|encourage|advise)|you (?:\w+ )?should|my advice|check out"),
        ),
        ("prediction", phrases(rf"(?<!^i )(?<! i )(?:will|wo n't|gonna be|going to be)|{_I}predict")),
        (
            "opinion",
            phrases(rf"""
                {_I}(?:think|believe|feel like|guess|love|like|hate|prefer|find|hope|wish|doubt|suspect|say|argue)
                my (?:\w+ )?(?:opinion|view|favou?rite)|^(?:to|for) me|i 'm an? (?:\w+ )?fan
            """),
        ),
        ("personal experience", phrases("i|we")),
        (
            "opinion",
            phrases(r"""
                should|ought|best|worst|great|good|bad|amazing|awesome|cool|nice|terrible|awful|fantastic
                interesting|important|beautiful|wonderful|overrated|underrated|fun
            """),
        ),
    ),
    name_cues=(
        (
            "work",
            phrases(rf"""
                (?:{_WORKS}) (?:(?:called|titled) )?(?:["“] )?<>|<> is an? (?:\w+ )?(?:{_WORKS})|read(?:ing)? <>
            """),
        ),
        (
            "product",
            phrases(rf"""
                (?:{_PRODUCTS}) (?:called |like )?<>|<> (?:is|'s) (?:an?|the) (?:[\w-]+ ){{0,3}}(?:{_PRODUCTS})
                <> \d+\.\d\S*
                (?:use|uses|used|using|install\w*|written in|runs? on|version of|(?:switched|migrated) to) <>
            """),
        ),
        ("organisation", phrases(r"(?:work\w* (?:at|for)|joined|founded|ceo of|company called|at) <>")),
    ),
    title_cues=phrases(rf"""
        (?:{_WORKS}|show|talk|post|game) (?:is |was )?(?:called|titled|entitled)(?: ,)?(?: ["“])?$
        (?:book|novel|paper|article|essay|film|movie|album|song)(?: ,)? ["“]$
    """),
    first_person=words("i me my mine myself we us our ours ourselves"),
    says="says",
    definite_articles=words("the"),
    vague_nouns=words("""
        thing stuff lot little bit kind sort way time people person guy folk one point part case idea sense fact example
        reason problem issue question answer side piece place bunch couple number type level end day moment while
        today something anything everything nothing course ton term area aspect situation context story topic goal
        approach process difference experience work job matter deal chance step rest beginning start use
        perspective challenge result solution version option amount minute second line top bottom middle name word
    """),
    vague_adjectives=words("""
        good great big little small new old whole other same different certain specific particular interesting cool
        nice first second last next own actual huge bad important entire single multiple various main real
    """),
    retagged=english_syntax.retagged,
    is_statement=english_syntax.is_statement,
    referent=english_syntax.referent,
    substituted=english_rewording.substituted,
    third_person=english_rewording.third_person,
    relation_patterns={
        "works_at": (
            r"<S> ~(?:works?|worked|working|interned|used to work) (?:as an? (?:\w+ ){1,3})?(?:at|for) <O>",
            r"<S> ~(?:is|was) (?:an?|the) (?:[\w-]+ ){0,3}(?:\w+(?:er|or|ist|ant|ect|ate)|lead|intern|c\wo) at <O>",
            r"<S> ~(?:is|was) an? (?:[\w-]+ ){0,3}(?:scientist|engineer|developer|researcher|analyst) with <O>",
        ),
        "leads": (r"<S> ~(?:leads|led|heads|headed|(?:is|was) (?:the )?(?:ceo|president|head|director) of) <O>",),
        "founded": (
            r"<S> ~(?:(?:co-?)?founded|(?:is|was) (?:the|a) (?:co-?)?founder (?:and \w+ )?of) <O>",
            r"<S> ~(?:started|founded)(?= an? (?:company|startup|business) called) <O>",
            r"<O> ~(?:co-?)?founded (?:in \d+ )?by <S>",
        ),
        "created": (
            r"<S> ~(?:created|built|invented|designed|developed|authored) <O>",
            r"<S> ~(?:is|was) the (?:creator|author|inventor) of <O>",
            r"<O> ~(?:created|built|invented|designed|developed|written) (?:in \d+ )?by <S>",
        ),
        "released": (r"<S> ~(?:released|launched|published|announced) <O>",),
        "acquired": (r"<S> ~(?:acquired|bought) <O>", r"<O> ~(?:acquired|bought) (?:in \d+ )?by <S>"),
        "uses": (
            r"<S> ~(?:uses?|used|(?:started )?using|adopted|(?:switched|migrated) to) <O>",
            r"at <S> (?:, )?we ~(?:use|used|using|run) <O>",
            r"<S> ~(?:runs on|(?:written|built) (?:in|on|with)) <O>",
        ),
        "studied_at": (r"<S> ~(?:studied (?:\w+ ){0,2}at|graduated from) <O>",),
        "lives_in": (r"<S> ~(?:lives? in|lived in|living in|moved to|grew up in|born in|(?:is|comes) from) <O>",),
        "located_in": (r"<S> ~(?:based|located|headquartered) in <O>",),
        "won": (r"<S> ~won <O>",),
        "recommends": (r"<S> ~recommends <O>",),
        "likes": (r"<S> ~(?:likes|loves|is an? (?:big |huge )?fan of) <O>",),
    },
    relation_padding=", who|, which|is|was|are|has|have|had|been|got|also|still|now|just|once|first|later|currently"
    "|actually|really|recently|originally|previously|mostly|highly|finally|eventually|already|always",
)
