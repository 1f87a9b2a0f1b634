"""What the comparison knows of English and of common tools. `_` joins the words of a phrase."""

from memory_cli.conflicts.grammar import base, stems

# Each group means one thing. Words after `!` mean its opposite.
_MEANINGS = """
    allow permit fine okay ok acceptable ! forbid forbidden prohibit ban disallow off_limits;
    require need mandatory compulsory obligatory necessary have_to has_to ! optional;
    enable turn_on switch_on activate ! disable turn_off switch_off deactivate;
    like love enjoy fond adore ! dislike hate detest loathe;
    prefer preference favour favor favourite favorite would_rather;
    include contain ! exclude omit leave_out; accept ! reject refuse; fail failure;
    use utilize utilise employ adopt rely_on power ! avoid no_longer;
    deploy deployment release ship roll_out rollout go_live;
    store keep save persist retain retention hold reside delete_after purge_after remove_after;
    delete remove purge erase wipe discard; start begin kick_off commence; end finish complete;
    close shut; leave depart; run execute; check verify; send deliver dispatch; buy purchase;
    choose pick select;
    limit cap maximum max at_most up_to no_more_than ceiling exceed restrict throttle;
    minimum min at_least no_less_than no_fewer_than or_newer and_later and_newer and_above or_later
        or_higher or_above;
    expire expiry expiration lifetime ttl time_to_live valid_for lifespan; timeout time_out;
    retry reattempt; update refresh reload; approve approval sign_off;
    own owner ownership responsible responsibility in_charge maintain maintainer; manage manager;
    lead leader; depend dependency; write implement implementation; host located location based;
    call name; answer reply response respond; error exception; bug defect; ticket issue;
    document documentation docs doc; database db datastore; repository repo codebase;
    config configuration configure; environment env; application app; directory folder dir;
    package library; authentication auth authenticate; login log_in sign_in signin;
    administrator admin; pull_request pr prs merge_request; ci continuous_integration;
    backup back_up; 2fa mfa two_factor_authentication two_factor_auth multi_factor_authentication;
    timezone time_zone; e2e end_to_end; rollback roll_back; latest newest most_recent;
    frontend front_end; backend back_end; oncall on_call; standup stand_up;
    email e_mail; wifi wi_fi; customer client; employee staff; engineer programmer; colour color;
    license licence; organisation organization org company; main primary; phone telephone;
    allergy allergic; analyse analyze analysis; child kid; car vehicle; film movie;
    holiday vacation; doctor physician; price cost fee; photo picture image; mode theme;
    access reach reachable accessible; indent indentation; learn study; previous prior;
    create generate produce; last final; edit modify alter; clear flush; kill terminate abort;
    show display; notify inform tell; fix repair mend; help assist; fetch retrieve;
    publish post; bicycle bike; job task;
    guide handbook; summary recap; concurrent simultaneous; stale outdated; website site;
    password passphrase; directly straight; repeat restate; simulate emulate;
    semver semantic_versioning;
    format formatter; lint linter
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
    "zone": "utc=gmt local_time",
}
# The same, but a statement holds one member at most, even after a verb such as "wants".
_OPPOSITES = """
    dark light; short=brief=concise=terse=succinct long=detailed=verbose=lengthy=thorough;
    automatic=automatically=automated manual=manually=by_hand; public private; internal external;
    synchronous=synchronously asynchronous=asynchronously=async; tab space; formal casual=informal;
    real mock=fake=stub; high low; large=big=largest=biggest small=smallest; fast=quick slow; early
    late; hot cold; true false; ascending descending; uppercase lowercase; metric_units
    imperial_units; celsius fahrenheit; increase decrease; remote=remotely=from_home
    on_site=onsite=in_person; mutable immutable; stateful stateless; strict lenient; married
    divorced; soft hard
"""
# The members of one of these families are different things to speak of, wherever they stand.
_SCOPES = {
    "stage": "production=prod staging development=dev sandbox qa preview locally",
    "platform": "ios android desktop mobile web",
    "days": "weekday=workday weekend",
    "relative": """mother=mom=mum father=dad sister brother son daughter wife husband partner
        friend boss colleague neighbour=neighbor cousin aunt uncle grandmother grandfather""",
}
SCOPE_FAMILIES = frozenset(_SCOPES)

# Words that a rewording adds or drops freely.
LIGHT = stems("""
    allow require enable use run go get take make do happen occur come put set stay remain give
    handle provide follow call host place work live last fall find exist serve perform base
    service system application project team user code file data feature job process tool thing
    way time day size length number amount period value level type kind version region limit
    minimum default main current new standard whole full total enough able choice move switch
    another other separate different change agree decide company organisation let long schedule
""")
# One may like, need or support many things, so another object is another fact.
ADDITIVE = stems("""
    like know speak play visit support accept include depend require allergy want own learn read eat
    collect study teach attend watch buy offer expose provide import export cover test check lead
    manage add fix mention interested enable allow contain integrate monitor see meet enjoy
    collaborate call define review approve ask send process show reference skip block plan
    tolerate log validate cache
""")
# So may one talk to or be good at many things, though one works at one place.
ADDITIVE_LINKS = frozenset(
    (base(word), link)
    for link, words in {
        "to": "talk speak connect listen subscribe contribute allergy new open",
        "with": "work struggle familiar compatible comfortable experience help",
        "in": "fluent available interested invest",
        "at": "good bad",
        "on": "work fail",
        "of": "afraid fan member",
    }.items()
    for word in words.split()
)
# These take one object of a kind: "uses npm" is at odds with "uses yarn", not with "uses Redis".
CHOOSING = stems("use prefer run take drink wear do get make follow")
# A subject with one of these has a single value: "her favourite food", "the default branch".
SINGLING = stems("prefer default main call current")
# In the past tense these still tell how things stand.
SETTLING = stems("choose decide agree move switch migrate use set call born found prefer")
# A number after one of these is a value. After another noun it is an identifier.
MEASURES = stems("port version level size limit minimum priority timeout status code")
# What follows these with "from" no longer holds.
LEAVING = stems("move switch migrate change")
# Two statements that differ in these tell of different actions.
CONVERSES = [
    stems(pair)
    for pair in (
        *("open close", "start end", "start stop", "read write", "send receive", "import export"),
        *("upload download", "encrypt decrypt", "add delete", "create delete", "buy sell"),
    )
]
# Only one party does these to a thing, so another subject is another value.
EXCLUSIVE = stems("own lead manage")


def _phrase(text: str) -> tuple[str, ...]:
    return tuple(map(base, text.split("_")))


def _read_meanings() -> dict[tuple[str, ...], tuple[str, str, bool]]:
    known: dict[tuple[str, ...], tuple[str, str, bool]] = {}
    for group in _MEANINGS.split(";"):
        same, _, opposite = (part.split() for part in group.partition("!"))
        key = " ".join(_phrase(same[0]))
        known |= {_phrase(name): (key, "", name in opposite) for name in same + opposite}
    opposites = {f"opposite {n}": pair for n, pair in enumerate(_OPPOSITES.split(";"))}
    for family, members in (_VALUES | opposites | _SCOPES).items():
        for member in members.split():
            names = member.split("=")
            spellings = [*map(_phrase, names), *((base(name),) for name in names)]
            known |= dict.fromkeys(spellings, (names[0], family, False))
    return known


# The stems of a word or phrase: (its key, its family, whether it negates).
MEANINGS = _read_meanings()
LONGEST_PHRASE = max(map(len, MEANINGS))
