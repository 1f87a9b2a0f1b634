"""The English function words and verbs by which a sentence is cut into subject, verb and rest."""

from memory_cli.text.stemming import stem_all


def stem(word: str) -> str:
    return stem_all("en", [word])[0]


def base(word: str) -> str:
    """The stem, irregular forms included. A word whose stem would mislead stays as it is."""
    return word if word in _UNSTEMMED else stem(IRREGULAR.get(word, word))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# Not "product", "stage", "develop", "local", "window", "rail" or "even".
_UNSTEMMED = words("production staging development locally windows rails evening friendly")
DETERMINERS = words("a an the this these those my our your his her its their each every all any")
PRONOUNS = words("i we you he she it they there everyone everybody")
AUXILIARIES = words("""
    am is are was were be been being has have had do does did
    can could may might must shall should will would
""")
# With those of some other languages, so that a denial is at least not taken for a copy.
NEGATIONS = words("""
    not no non never none nobody nothing neither nor
    nicht kein keine nie pas jamais nunca nao niet geen inte ikke не нет 不 没
""")
PREPOSITIONS = words("""
    about above across against along among around as at behind below beside between by from in
    inside into near of on onto outside over per than through throughout to toward towards under
    upon via with within
""")
# What follows one of these says when or for what a statement holds.
CONDITIONS = words("for if when whenever while unless until before after during except")
# What follows one of these explains a statement, and is no part of what it claims.
EXPLANATIONS = words("because since so although though")
BOUNDS = words("above below beyond exceed exceeds over than under")
JOINERS = words("and or but that which who whose where")
ADVERBS = words("""
    actually already also always anymore both currently either else entirely even ever exactly
    generally here just mainly mostly normally now nowadays often only please quite really
    regularly roughly simply still strictly strongly then today too typically usually very
""")
FILLERS = words("me us him them itself some such what how out up down off back e.g i.e etc vs")

# A form of one of these is nearly always the verb.
VERBS = stems("""
    accept adopt allow apply approve arrive ask attend avoid become begin believe belong bring buy
    choose come communicate connect consist contain create define delete depend describe dislike
    eat emit enable encrypt enforce enjoy exist expect expire expose fail follow generate get give
    go goes handle happen hate hold include keep know learn leave like listen live love maintain
    make manage mean meet need occur own pay prefer provide publish read receive rely remain remove
    renew require reside restart retain rotate say see sell send serve sit speak spend stay take
    teach tell terminate think use validate verify wake want wear write
""")
# A form of one of these is the verb only where the sentence has no likelier one.
NOUNS_OR_VERBS = stems("""
    add answer block build bump cache call change charge check close commit cost cover deploy drink
    drive end export finish fix fly force format handle host import indent install last launch lead
    limit lint load log mark merge mock monitor move name open pass pin play point post process pull
    push put rebase refresh release render reply report reset resize retry return review ride run
    save scale schedule set ship show sign sleep squash start stop store support sync tag talk
    target test time track train travel trigger update upload wait walk work wrap
""")
UNCHANGED_PARTICIPLES = words("born cut put reset run set shut split")
IRREGULAR = dict(
    pair.split(":")
    for pair in words("""
        ate:eat began:begin begun:begin bought:buy broke:break broken:break brought:bring
        built:build came:come children:child chose:choose chosen:choose done:do drank:drink
        driven:drive drove:drive fed:feed found:find froze:freeze frozen:freeze gave:give
        given:give goes:go gone:go got:get held:hold kept:keep knew:know known:know led:lead
        made:make met:meet paid:pay people:person ran:run said:say saw:see sent:send shown:show
        sold:sell spent:spend spoke:speak spoken:speak taken:take taught:teach told:tell took:take
        went:go rebuilt:rebuild wore:wear written:write wrote:write
    """)
)
