"""What the comparison knows of English and of common tools. `_` joins the words of a phrase.

A word that is not here equals only itself, so a gap makes a pair unclear and never a duplicate.
"""

from functools import lru_cache

from memory_cli.text.irregular_forms import BASE_FORMS
from memory_cli.text.stemming import stem_all

# Each group means one thing. Words after `!` mean its opposite.
_SYNONYMS = """
    allow permit fine okay ok acceptable ! forbid prohibit ban disallow;
    require need mandatory compulsory necessary have_to has_to ! optional;
    enable turn_on switch_on ! disable turn_off switch_off;
    like love enjoy interested_in ! dislike hate; prefer preference favourite favorite;
    include contain ! exclude omit; accept ! reject refuse; use ! avoid;
    deploy deployment ship roll_out rollout; store keep retain retention; delete remove erase;
    start begin kick_off; end finish; run execute; buy purchase; choose pick;
    maximum max limit cap at_most up_to no_more_than not_exceed;
    minimum min at_least no_less_than or_newer or_later and_later or_higher;
    expire expiry expiration valid_for; timeout time_out; own owner; answer reply response;
    documentation docs; database db; repository repo; configuration config; application app;
    directory folder; login log_in sign_in; administrator admin; pull_request pr prs;
    backup back_up; timezone time_zone; rollback roll_back; email e_mail; colour color;
    license licence; allergy allergic; indent indentation;
    also as_well too additionally auch aussi tambien anche tambem ook ocksa также тоже 也
        ebenfalls ausserdem egalement ademas inoltre ogsa rowniez takze також 还 還 も 또한
"""
# The members of one family exclude each other as values. `=` joins the names of one member.
_VALUES = {
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "month": """january=jan february=feb march april=apr june july august=aug september=sept
        october=oct november=nov december=dec""",
    "daypart": "morning afternoon evening night=overnight",
    "season": "spring summer autumn winter",
    "colour": "red orange yellow green blue purple pink brown black white grey=gray teal",
    "diet": "vegan vegetarian pescatarian",
    "tongue": """english french german spanish italian portuguese dutch polish russian chinese
        japanese korean arabic hindi turkish swedish""",
    "database": """postgresql=postgres mysql mariadb sqlite mongodb=mongo dynamodb cassandra oracle
        sql_server cockroachdb""",
    "cache": "redis memcached valkey",
    "broker": "kafka rabbitmq sqs nats pulsar",
    "language": """python java javascript=js typescript=ts rust golang ruby php kotlin swift scala
        elixir c# c++ perl haskell""",
    "cloud": """aws=amazon_web_services gcp=google_cloud azure heroku digitalocean hetzner
        vercel netlify cloudflare""",
    "ci service": "github_actions jenkins circleci gitlab_ci travis buildkite teamcity",
    "installer": "npm yarn pnpm bun pip poetry uv pipenv conda",
    "test runner": "pytest unittest jest vitest mocha",
    "ui library": "react vue angular svelte",
    "web framework": "django flask fastapi rails laravel",
    "editor": "vim neovim emacs vscode=vs_code=visual_studio_code intellij pycharm sublime",
    "shell": "bash zsh powershell",
    "system": "linux macos windows",
    "protocol": "graphql grpc soap rest",
    "data format": "json yaml xml toml csv protobuf avro parquet",
    "casing": "snake_case camelcase=camel_case pascalcase=pascal_case kebab_case",
    "merge style": "squash rebase",
    "quantifier": "all any some few several multiple specific",
    "stream": "stdout stderr",
    "zone": "utc=gmt local_time",
}
NAMED = frozenset(_VALUES) - {"weekday", "month"}
# The same, but these exclude each other even after a verb such as "wants".
_OPPOSITES = """
    dark light; short=brief=concise=terse long=detailed=verbose; tab space; formal casual;
    automatic=automatically=automated manual=manually=by_hand=on_demand=on_request=upon_request;
    public private; internal external;
    synchronous=synchronously asynchronous=asynchronously=async; real mock=fake; high low;
    large=big small; fast=quick slow; early late; hot cold; true false; ascending descending;
    uppercase lowercase; metric_units imperial_units; celsius fahrenheit; increase decrease;
    remote=remotely=from_home on_site=onsite=in_person; stateful stateless; strict lenient;
    soft hard; open closed=shut;
    same different; static dynamic; exact approximate; past current future; left right;
    more=greater less=fewer
"""
# Another of these is another thing to speak of, wherever it stands.
_SCOPES = "production=prod staging development=dev locally weekday=workday weekend"
# Their stems would be those of other words: "product", "stage", "option".
_UNSTEMMED = frozenset(
    """
    production staging development locally windows rails evening closed optional responsible
    difference documentation
""".split()
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return word if word in _UNSTEMMED else stem_all("en", [BASE_FORMS.get(word, word)])[0]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    """With the words themselves, which are the keys of the members of families."""
    return frozenset(map(stem, text.split())) | _words(text)


COPULAS = _words("am is are be been being")
# These change nothing that is said.
PADDING = _words(
    "a an the that which do does each every still now currently just please really very"
)
# A rewording adds or drops these too.
FILLERS = (
    COPULAS
    | PADDING
    | _words("""
    's this these those its their our your we you it they there has have must will always
""")
)
PLACES = _words("as at in of on to with")
CONDITIONS = _words("for if when whenever while unless until before after during except")
# These tie content words together. They tell two texts apart, and do not make them alike.
LINKS = (
    PLACES
    | CONDITIONS
    | _words("""
    about above across against below between by from inside outside over per than through under
    upon via within and or but then so because only can could may might should would was were had
    up down off out back i my he his she her ne
""")
)
NEGATIONS = _words("""
    not no non never none nobody nothing neither nor without nicht kein keine keinen nie niemals pas
    jamais nunca nao não niet geen nooit inte ikke aldrig не нет никогда değil 不 没 未 안
""")
# What follows one of these is ruled out in favour of something else.
_CONTRASTS = "instead_of rather_than switch_from move_from migrate_from"
_NEGATING = "no_longer no_more not_any"
# Verbs that say little: "deploys go out on Tuesdays" is "deploys are on Tuesdays".
LIGHT = _stems("use go happen occur run")
# These frame a value, and a correction adds or drops them freely: "the limit is 5", "allows 9".
FRAMING = _stems("""
    allow require maximum minimum any exact version size length number amount period time rate value
    last live stay hold store host handle follow base move switch name call take make get set
""")
# A subject with one of these has a single value: "her favourite food", "the default branch".
SINGLING = _stems("prefer default main primary name call current")
# What follows one of these is one possibility among others.
OPTIONAL = _stems("can able ability capability option")
PARTICIPLES = frozenset(BASE_FORMS) | _words("done run set read put cut reset split")
# Before an amount these are comparisons.
BOUNDS = dict.fromkeys(("above", "over", "more", "minimum"), ">") | dict.fromkeys(
    ("below", "under", "less", "maximum"), "<"
)
# One may like, need or support many things, so another object is another fact.
ADDITIVE = _stems("""
    like know speak play visit support accept include require want own learn read eat attend offer
    expose provide import export cover test check add fix allow enable call review send skip block
    log validate cache has have
""")
# So may one talk to many things, or be good at many.
ADDITIVE_BEFORE_LINK = _stems("""
    talk speak connect listen subscribe contribute depend work fail struggle allergy new familiar
    fluent available good
""")
# A number after one of these tells which one, and not how many.
LABELS = _stems("""
    number no row line item step note fact memory case rule job task issue ticket pull_request
    service worker shard host room tier phase part chapter section table figure release
""")


def _phrase(text: str) -> tuple[str, ...]:
    return tuple(map(stem, text.split("_")))


def _read_meanings() -> dict[tuple[str, ...], tuple[str, str, bool]]:
    known = {_phrase(name): ("not", "contrast", True) for name in _CONTRASTS.split()}
    known |= {_phrase(name): ("not", "negation", True) for name in _NEGATING.split()}
    for group in _SYNONYMS.split(";"):
        same, _, opposite = (part.split() for part in group.partition("!"))
        known |= {_phrase(name): (stem(same[0]), "", name in opposite) for name in same + opposite}
    opposites = {f"opposite {n}": pair for n, pair in enumerate(_OPPOSITES.split(";"))}
    for family, members in (_VALUES | opposites | {"scope": _SCOPES}).items():
        for member in members.split():
            names = member.split("=")
            spellings = [*map(_phrase, names), *((stem(name),) for name in names)]
            known |= dict.fromkeys(spellings, (names[0], family, False))
    return known


# The stems of a word or phrase: (its key, its family, whether it negates).
MEANINGS = _read_meanings()
LONGEST_PHRASE = max(map(len, MEANINGS))
