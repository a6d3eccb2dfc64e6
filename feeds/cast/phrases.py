"""The English and German wording that tells what a named person does. Patterns apply to lower-case text."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any(text: str) -> str:
    """A pattern for any of the words. An underscore stands for a space inside one."""
    return f"(?:{'|'.join(text.split())})".replace("_", " ")


GRAMMAR_WORDS = words("""
    a about after again against all also an and another any are as at back be because before between both but by can
    did does during each every for from had has have he her here his how i if in into is it its just last me more my
    next no not now of off on once one only or our out over plus she since so some than that the their them then there
    these they this those through to today together tonight too until up us vs was we were what when where which while
    who whose why with without yet you your
    aber als am auch auf aus außerdem bei beim bis da dabei dafür danach dann darüber das dass dazu dem den denn der des
    die dies diese diesem diesen dieser dieses diesmal doch ein eine einem einen einer eines er es für hat heute hier
    ich ihm ihn ihr ihre im ist mit nach nicht noch oder ohne seine seit sich sie sind sowie über um und uns unser
    unsere unserem unseren vom von vor während warum weil wenn wer wie wir zu zum zur zusammen gemeinsam
""")
# Capitalised at the start of a sentence or in a title, these are still no part of a name.
NOT_NAMES = GRAMMAR_WORDS | words("""
    host hosts hosted co-host co-hosts cohost cohosts guest guests special featuring feat ft starring presented
    presenter join joins joined joining hear listen meet welcome welcomes interview interviews interviewed
    conversation talk talks talking chat chats speaks discusses returns episode ep part panel panelists produced
    edited written read narrated music thanks follow president senator governor general captain judge author coach
    gast gäste gastgeber gastgeberin moderator moderatorin moderation moderiert gespräch folge teil sendung musik
    monday tuesday wednesday thursday friday saturday sunday
""")

_ROLE_PLURAL = r"\w*(?:er|or|ist|ian|host|guest|friend|expert|colleague|regular|ent)s"
_LINKS = _any("""
    about on of to for in at by as like from with who whose that which why how what when where whether is are was were
    not no über von vom zu zum zur für an auf nach wie warum was ob mit ist sind nicht
""")
# What may stand between a cue and its name: "talks to | the award-winning historian | Jane Doe".
_DESCRIPTOR = (
    rf"(?:(?:(?!{_LINKS} )[\w'’./&-]+,? ){{0,7}}(?!{_LINKS}\b)"
    rf"(?:{_ROLE_PLURAL}|[\w'’./-]+(?:(?<!s)(?<!ing)|['’]s)|des),? )?"
)
_SHOW = _any("show podcast pod programme program episode studio panel line mic microphone")
_TALK = _any(r"""
    talk(?:s|ed|ing)? chat(?:s|ted|ting)? speak(?:s|ing)? spoke conversations? interviews? discussion discuss(?:es)?
    s(?:its?|at|itting)_down c(?:atch(?:es)?|aught|atching)_up check(?:s|ed)?_in debates? q&a spr[eia]ch\w*
    red(?:e|en|et) unterh[aä]lt\w* unterhielt\w* diskutier\w+ plauder\w+ quatsch\w+ gespräch\w* bespr[ei]ch\w*
    gesprochen geredet
""")

HOST_BEFORE = re.compile(
    r"\b(?:(?:hosted|presented|narrated|moderated|anchored|read|readings?|interviewed)"
    rf"(?: \w+){{0,3}} by:? {_DESCRIPTOR}"
    rf"|(?:host(?:s|ed)?|cohosts?|presenters?|moderators?|narrator|gastgeber(?:in|innen)?|moderator(?:in|en|innen)"
    rf"|moderation|sprecher(?:in)?(?=:)|am mikrofon)(?: today| this week)?(?: is| are| ist| sind|:|,)? (?:and \w+ )?"
    rf"|(?:moderiert|gelesen|gesprochen|präsentiert|interviewt) (?:wird \w+ \w+ )?von {_DESCRIPTOR}"
    rf"|(?:^|, )(?:i['’]m|i am|ich bin|wir sind) |^(?:join|hear) {_DESCRIPTOR})$"
)
GUEST_BEFORE = re.compile(
    r"\b(?:joined(?: [\w-]+){0,5} by|joining (?:\w+ ){0,6}(?:is|are)"
    rf"|(?:here|with us|on the {_SHOW}) (?:\w+ ){{0,3}}(?:is|are)"
    rf"|guests?(?: (?:on|in|for|this|the|our|today|tonight|week|time|{_SHOW})){{0,4}}(?: is| are|:|,| [–—-])?"
    r"|featuring(?: \(.*\))?:?|feat\.?|ft\.?|starring:?"
    r"|(?:panel(?:l?ists)?|speakers?|cast|voices|teilnehmer|mit dabei):"
    rf"|welcom(?:es?|ing)(?: back)?|(?<!the )(?<!an )interview(?:s|ed)?|(?:we|i) (?:host|meet|visit|call up)"
    rf"|asks?|invite[sd]?|quiz(?:zes)?|questions to|sits? in with|(?:an hour|an evening) with"
    rf"|(?:on|in) the {_SHOW}(?: today| this week)?:|(?:diskutieren|sprechen):"
    r"|hears? from|(?:talk(?:s|ed|ing)?|speak(?:s|ing)?|spoke|chat(?:s|ted|ting)?) to"
    rf"|{_TALK} (?:with|mit|between|zwischen)"
    rf"|(?:zu gast|g[aä]st(?:e|in)?|gesprächspartner\w*)(?: \w+){{0,4}}?(?: ist| sind| war| waren|:|,)|zu gast|gast"
    r"|(?:mit )?dabei (?:ist|sind)|im (?:studio|gespräch|interview)(?: ist| sind|:)|begrüß\w+|befrag\w+"
    r"|interview(?:t|en))"
    rf" {_DESCRIPTOR}$"
)
# "We have | Jane Doe | on the show", "Wir haben | Jana Roth | eingeladen"
GUEST_AROUND = (
    re.compile(rf"\b(?:ha(?:ve|s|d|ben?|t)|got|brings?|ist|sind|war|waren)\b(?: (?!{_LINKS}\b)[\w-]+){{0,7}} $"),
    re.compile(rf" (?:(?:back )?(?:on|in) the {_SHOW}|on to \w+|with us|as (?:our|a|my) guest|(?:\w+ ){{0,4}}"
               r"(?:eingeladen|zu gast|zu besuch|im studio|interviewt|dabei))\b"),
)  # fmt: skip
# "We talk to the author of | Dune, Frank Herbert" and "We ask someone who knows: | Jane Doe"
DETOUR = re.compile(
    rf"(?<= )(?:(?:of|at|behind|vo[nm]) (?:the |der )?|(?:\w+ )?(?:of|who|whose|that)\b[^:]*: {_DESCRIPTOR})$"
)
WITH_BEFORE = re.compile(rf"(?:\b(?:with|mit)|\bw/):? {_DESCRIPTOR}$")
TALK = re.compile(rf"\b{_TALK}\b")
# "about her years | with Jane Doe" and "the trouble | with Jane Doe" bring nobody into the studio.
NOT_COMPANY = re.compile(
    r"\b(?:(?:his|her|their|my|our|sein\w*|ihre\w*|mein\w*|unser\w*)(?: [\w-]+){1,3}|\w{3,}ing|trouble|problem|wrong"
    r"|even|deal|love|war|life|work|affair|feud|marriage|los|streit|ehe|\w*arbeit|umgang) (?:with|mit):? [^,]*$"
)
WITH_LEADS = re.compile(
    r"\W*(?:(?:this week|today|this time|together|heute|diesmal|zusammen|gemeinsam)[,:]? )?(?:with|mit)\b"
)
WITH_ENDS = re.compile(r"$|[.,:!]| \(| (?:of|from|on|about|vo[nm]|über)\b")

_PRESENT = _any("""
    talk chat speak discuss debate argue explain describe share tell reveal recount recall reflect read answer ask
    interview welcome host present introduce review preview recap rank explore examine investigate unpack tackle
    analy[sz]e compare consider ponder weigh trace report offer expose outline dissect revisit wonder cover break_down
    look_(?:at|back|into|ahead) dive dig delve walk go_(?:over|through|deep)
    take_(?:on|a|us|you|listener|your|stock|up) sit_down catch_up show_(?:how|us|why) wrap_up kick_off
    get_(?:into|together) round_up pick swap chew
""")
_PRESENT = re.sub(r"(?<=\w) ", "(?:e?s)? ", _PRESENT) + "(?:e?s)?"  # With "talks" and "takes on".
_GERMAN = _any("""
    sprechen spricht reden redet unterhalten unterhält diskutier(?:t|en) erzähl(?:t|en) erklär(?:t|en)
    bericht(?:et|en) plauder[tn] besprechen bespricht lesen liest streite[tn] beantworte[tn] frag(?:t|en)
    analysier(?:t|en) erläuter[tn] begrüß(?:t|en) moderier(?:t|en) blick(?:t|en) widme[tn] schilder[tn] verrät
    verraten beleuchte[tn] debattier(?:t|en) interview(?:t|en) quatsch(?:t|en) klär(?:t|en) empfängt empfangen
""")
_ADVERBS = (
    r"(?: (?:also|then|now|finally|both|again|once again|each|will|today|and (?:i|guests|friends|\w+ guests?)"
    r"|und ich))*"
)
# Between a name and its verb: ", a historian at Yale,", " (Yale)", " of Yale".
APPOSITION = re.compile(
    r" \([^()]{1,60}\)|, [^,;:]{2,120},(?: [^,;:]{2,30},)?"
    r"| (?:of|from|at|vo[nm](?: der)?) (?:the )?(?:[A-Z\d][\w.&'’/-]*+ ?){1,5}(?= )"
)
SPEAKS_AFTER = re.compile(
    rf"{_ADVERBS} (?:(?:{_PRESENT}|{_GERMAN})\b(?! that\b|, dass| like\b| (?:vor|auf) de"
    r"| im (?!podcast|interview|gespräch|studio))"
    r"|(?:is|are) (?:joined|talking|discussing|chatting|your hosts?|hosting|in conversation)"
    r"|(?:talked|spoke|chatted|sat down|caught up) (?:with|to)|(?:sprach|sprachen) mit|(?:hat|haben) (?:sich )?mit"
    r"|(?:fills?|sits?|stands?|steps?|filling|sitting|standing) in|vertritt|springt|im gespräch|in conversation)\b"
)
HOST_AFTER = re.compile(
    rf"['’]s guests?\b|{_ADVERBS} (?:(?:is|are) (?:joined|in the chair|at the mic\w*|behind the mic\w*)|invites?"
    r"|quiz(?:zes)?"
    r"|and (?:his |her |their )?(?:special )?guests?"
    rf"|ha(?:ve|s|ben|t) [^,]{{3,60}} (?:zu gast|eingeladen|on the {_SHOW}|round)|hosts?|welcomes?|interviews?"
    r"|moderier\w+|begrüß\w+|empf\w+"
    rf"|(?:{_TALK}|hat|haben)(?: sich)? (?:with|to|mit))\b"
)
GUEST_AFTER = re.compile(
    rf"{_ADVERBS} (?:join(?:s|ed)?(?: (?:us|me|in|the (?:{_SHOW}|team|hosts|conversation|crew|gang|guys)"
    r"|(?:to|for|from) \w+)\b|[.!]?$)"
    rf"|(?:stops?|drops?|swings?|comes?) (?:by|in)\b|visits? (?:us|the {_SHOW})|as (?:\w+ )?guests?\b"
    r"|(?:(?!(?:was|were|had|\w+ed) )[\w-]+ ){0,6}to (?:(?:talk|chat) (?:about|with|us)|discuss)"
    r"|(?:returns?|comes? (?:back|on)|(?:is|are) (?:back|here)) (?:to|with us|for a)\b(?! power| office)"
    r"|(?:is|are) (?:our|my|the|this week['’]s|today['’]s) (?:\w+ )?guests?"
    rf"|(?:is|are) (?:back )?(?:on|in) the (?:{_SHOW}|guest|hot seat)"
    rf"|(?:ist|sind|war|waren) (?:(?!nicht )\w+ ){{0,5}}(?:zu gast|zu besuch|gast|gäste|dabei|im studio)\b|zu gast)"
)
JOINS = re.compile(r"(?: joins?| to join|joining) (?:hosts? |co-hosts? )?")
# "It's just | Ann and Bo | this week"
ALONE_AROUND = (
    re.compile(r"\b(?:it['’]s|just|only|nur) $"),
    re.compile(r" (?:this week|this time|today|heute|diesmal)\b"),
)
JOINING = re.compile(rf"joining [^,]* (?:is|are) {_DESCRIPTOR}$")
ROLE_NOUN = re.compile(
    r"\b(?!(?:remember|consider|cover|answer|discover|ponder|honou?r|hear|offer|wonder|after|over|for|watch)s? $)\w*"
    r"(?:er|or|ist|ian|ar|ent|ert|ic|ch|fan|host|guest|chief|star|lead|poet|chef|friend|\bder|\bdem)s? $"
)
CLAUSE_STARTS = re.compile(r"(?::|, (?:so|and|but)| while| [–—]) $")
SPEAKS_BEFORE = re.compile(
    rf"\b{_GERMAN} (?:sich |uns |euch |heute |diesmal |hier |wieder )*(?:(?:der|die|unsere?) (?:\w+ )?)?$"
)
THIS_EPISODE = re.compile(
    r"\W*(?:today|tonight|heute|diesmal|(?:(?:in|on|for) )?(?:this|today['’]s|dieser|diese) (?:[\w'’]+ )?"
    r"(?:episode|week|show|time|edition|folge|woche|sendung|ausgabe))\b"
)
# Any verb in the present tense. "Is" and "has" start a biography as well as an appearance.
OTHER_VERB = re.compile(
    rf"{_ADVERBS} (?:(?:is|are|ist|sind) (?:back|zurück|wieder da)\b|(?!(?:{'|'.join(sorted(GRAMMAR_WORDS))}"
    r"|\w+(?<!e)ed|\w+ing|\w+te|\w+[^aeiulr]ten|war|waren|wurden?|haben|wrote|met|won|lost|made|took|gave|became"
    r"|began|led"
    r"|built|left|said|fought|ran|went|came|got|found|knew|saw|grew|fell|spent|sang|held|sold|would|could|die|dies"
    r"|drove|felt|stood|broke|brought|thought|rose|threw|spoke|told|taught|kept|drew|flew|struck|may|might|must|should"
    r"|marry|meet|clash|sign|agree|announce|win|treffen|starben|standen|schrieben|gingen|kamen|gelten"
    r"|gehören)\b)[a-zäöüß]{3,}\b|go )"
)
LIVES_NOW = re.compile(
    r",? (?:is|ist|gehört|says|sagt|arbeitet|leitet|forscht|works|runs|leads|calls)\b(?! (?:dead|tot|gestorben))"
)
EXPOUNDS = re.compile(r" (?:on(?! trial)|über) \w")
PRONOUN_SPEAKS = re.compile(
    rf"\b(?:(?:we|i|wir|ich) (?:\w+ )?{_TALK}(?: uns| mich)? (?:to|with|mit) (?:him|her|ihm|ihr)\b"
    r"(?! \w+(?:er|band|fe) )"
    rf"|{_TALK} (?:wir |ich )?(?:uns )?mit (?:ihm|ihr)\b"
    r"|mit (?:ihm|ihr) (?:\w+ ){0,6}(?:unterhalten|gesprochen|spr[ei]ch\w+)"
    r"|s?he (?:joins|tells|talks to|talks with|walks|shares with|sits down with) (?:us|me)"
    r"|(?:we|i) (?:ask|interview) (?:him|her)\b"
    rf"|(?:this|today['’]s) (?:episode|week|interview|conversation),? s?he {_PRESENT}"
    rf"|(?:{_GERMAN} (?:er|sie)|(?:er|sie) {_GERMAN}) (?:uns|in dieser|im gespräch|im interview|im podcast)"
    rf"|(?:dieser (?:folge|episode|sendung)|im (?:gespräch|interview|podcast)) {_GERMAN} (?:er|sie))"
)

_AWAY = _any(r"""
    away(?!_from_home) absent off(?!_to|_the|_on_a)
    out(?=_sick|_this|_today|_for|_of_(?:town|the_office)|[,.;]|_and|_so|_but|$) sick(?!_of) ill unwell missing
    unavailable travell?ing not_(?:here|around|with_us|on_the|available|in_this|joining)
    (?:out_|off_)?on_(?:\w+_)?(?:holidays?|vacation|leave|break|sabbatical|tour|assignment|honeymoon) on_the_road gone
    elsewhere abroad under_the_weather taking_(?:a|the|this|some)_(?:\w+_)?(?:off|break)
""")
_FORT = _any(r"""
    krank erkrankt verhindert abwesend verreist unterwegs entschuldigt im_urlaub in_elternzeit auf_reisen
    nicht_(?:mit_)?(?:dabei|da|teilnehmen) pause urlaub
""")
ABSENT_AFTER = re.compile(
    r"(?:(?:, who)?(?: is| are| was| were|['’]s| being| remains?)?"
    rf"(?: still| both| also| currently| sadly| again)* {_AWAY}\b"
    r"| (?:returns?|(?:is|are|will be) back) next| recover(?:s|ing)?\b"
    r"| (?:can['’]?t|cannot|could not|couldn['’]t|won['’]t|(?:is|was|are) unable to|does(?: not|n['’]t)) "
    r"(?:make it|join|be (?:here|with))"
    r"| (?:is|are)n['’]t (?:here|around|with us|on)| (?:takes?|has|have) (?:the|this|a) (?:\w+ off|break)"
    r"|(?: is)? sit(?:s|ting)? (?:this \w+ )?out"
    rf"| (?:fehlt|fehlen|pausier\w+|fällt (?:\w+ ){{0,3}}aus)\b|(?: (?:ist|sind|war|weilt|macht|hat|kann|konnte))?"
    rf"(?: (?:heute|diesmal|leider|noch|gerade|immer|diese woche|dieses mal|in dieser folge))* {_FORT}\b)"
)
ABSENT_BEFORE = re.compile(
    r"\b(?:without|minus|sans|(?:^|['’]s |is |, )no|(?:fill|sit|stand|step|sub|cover)\w* (?:in )?"
    r"(?:this week |today )?for|in for"
    r"|in place of|absence of|we miss|ohne|vertretung (?:für|von)|vertritt|anstelle von|springt (?:\w+ )?für"
    r"|fehl(?:t|en)"
    r"(?: (?:heute|diesmal|leider))*|abwesenheit von) (?:(?:our|the|regular|usual|co-host|host|unseren?|den|die) )*$"
)
ABSENT_AROUND = (re.compile(r"\b(?:ist|sind|kann|konnte|macht) $"), re.compile(rf"(?: \w+){{0,3}} {_FORT}\b"))

# A name after these is what the sentence is about, whatever verb follows it.
TOPIC_BEFORE = re.compile(
    r"\b(?:about|on|of|from|at|by|for|to|in|like|why|how|when|where|whether|that|what|which|novel|book|film|über|von"
    r"|vom|für"
    r"|an|wie|warum|dass|als|ob|des|bei|nach|roman|buch)(?: the| der| dem| den| die)? $"
)
CREDIT = re.compile(
    r"\b(?:music|produc|edit|mix|artwork|thanks|sponsor|photo|musik|produktion|schnitt|redaktion|dank)\w*(?: \w+)?"
    r"(?: by| to| von| an|:) $"
)
ANOTHER_TIME = re.compile(
    r"\b(?:(?:next|last|previous|earlier|past|future|upcoming|former) "
    r"(?:week|time|episode|month|year|show|guest|season)s?"
    r"|previously|coming soon|(?:nächste|letzte|vorige|kommende|vergangene)[nrs]? (?:woche|folge|mal|episode|sendung)"
    r"|in 1\d{3}|im jahre? 1\d{3}|check out|if you (?:like|enjoy)\w*|see also|siehe auch)\b|^1\d{3}\b"
)
ANOTHER_TIME_AFTER = re.compile(
    r"(?: (?:join\w*|is|was|will|be|us|me|our|guest|on|the|show))* (?:next|last) (?:week|time)(?!['’])"
)
TOPIC_STARTS = re.compile(r"\b(?:about|on|to|who|whose|for|über|um|zum|zur|d(?:er|ie) \w+ \w+)\b")
NOW = re.compile(r"\b(?:this week|this time|this episode|today|heute|diesmal|diese woche|dieser folge)\b")
AGAIN = re.compile(r"\b(?:again|back|returns?|once more|wieder|erneut|zurück)\b")
CAST_HEADING = re.compile(
    r"(?:(?:our|also|special|today['’]s|this week['’]s|unsere?) )*"
    r"(?:(hosts?|moderation|gastgeber)|guests?|featuring|starring|cast"
    r"|panel(?:l?ists)?|speakers|gäste|gast|zu gast|teilnehmer|mitwirkende)(?: \([^()]*\))?(:|$)"
)
NOTES_HEADING = re.compile(
    r"(?:(?:show|episode|related|further|weitere|weiterführende|verwandte) ?)*"
    r"(?:notes|links?|resources|reading|references"
    r"|sources|episodes|picks|quellen|literatur|episoden|linkliste)\b[^.]{0,30}$"
)
