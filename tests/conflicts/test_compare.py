import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_cli.conflicts.compare import compare
from memory_cli.conflicts.words import read_words


def pairs(table):
    rows = [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("old", "new"), rows)


@pairs("""
    Deploys go out on Tuesdays. | We deploy every Thursday.
    Tokens expire after 30 minutes. | Tokens are valid for 12 hours.
    The upload limit is 25 MB. | The upload limit is 25 GB.
    The service requires Python 3.1. | The service requires Python 3.10.
    The worker can reach the cache. | The worker can’t reach the cache.
    Tracing is enabled in staging. | Tracing is disabled in staging.
    Offline mode is supported. | Offline mode is unsupported.
    The user likes jazz. | The user hates jazz.
    Priya owns the mail service. | The mail service is owned by Marcus.
    Priya owns the mail service. | Marcus owns the mail service.
    The user prefers tabs over spaces. | The user prefers spaces over tabs.
    We use Poetry for dependencies. | We switched from Poetry to uv for dependencies.
    Service 12 listens on port 8012. | Service 12 listens on port 9012.
    Lines must not exceed 80 characters. | Lines must not exceed 100 characters.
    Wir deployen dienstags. | Wir deployen nicht dienstags.
    The user lives in Lisbon. | The user lives in Berlin.
    Elena is the tech lead of the data team. | Omar is the tech lead of the data team.
    DNS is managed through Cloudflare. | DNS is managed through Route 53.
    The service needs Node >= 20. | The service needs Node < 20.
    The freezer is kept at -18 degrees. | The freezer is kept at 18 degrees.
    The freezer is kept at –18°C. | The freezer is kept at 18°C.
    The freezer is kept at minus 18 degrees. | The freezer is kept at 18 degrees.
    The gem needs Ruby ~> 3.2. | The gem needs Ruby < 3.2.
    It also keeps a log, which is kept for 30 days. | It also keeps a log, which is kept for 9 days.
    The app listens on port 80. | The app listens on port 443.
    The service needs `node>=20`. | The service needs `node<20`.
    Set `retries = 3` in the config. | Set `retries = 5` in the config.
    Set `strict: true` in tsconfig. | Set `strict: false` in tsconfig.
    Coverage must be at least 80%. | Coverage must be at most 80%.
    Alerts fire at more than 5 errors. | Alerts fire at less than 5 errors.
    The server builds with Go 1.22. | The server builds with Go 1.26.3.
    The user prefers tabs over spaces for indentation. | The user prefers spaces for indentation.
    Rosa manages the platform team. | The platform team is managed by Felix.
    The API allows 100 requests a minute. | The API allows 500 requests per minute.
    Backups are encrypted with AES-256. | Backups are unencrypted.
    All responses use snake_case names. | Names in responses should be camelCase.
    Les tests sont lancés le soir. | Les tests ne sont pas lancés le soir.
    Use tabs. | Do not use tabs.
    The lead designer is Hana Sato. | Paul Meyer is the lead designer.
    The budget is $4,000. | The budget is €4,000.
    Tracing is on by default. | Tracing is off by default.
    Der Dienst wartet höchstens 30 Sekunden. | Der Dienst wartet höchstens 60 Sekunden.
    Размер пула равен 20. | Размер пула равен 50.
    最大连接数是100。 | 最大连接数是200。
    我们在周五部署。 | 我们不在周五部署。
    Request timeout: 30 seconds | Request timeout: 60 seconds
    Host db-1 has 8 GB. It is patched on Mondays. | Host db-1 has 8 GB. It is patched on Fridays.
""")
def test_another_value_or_a_negation_contradicts(old, new):
    assert compare(old, new).kind == compare(new, old).kind == "contradiction"


@pairs("""
    Production deploys go out on Tuesdays. | We deploy to production every Tuesday.
    Tokens expire after 30 minutes. | A token expires after half an hour.
    The library closes at 8 pm on weekdays. | On weekdays the library closes at 20:00.
    Do not commit the lock file. | Don’t commit the **lock file**!
    Lunch is at the Café Zürich. | Lunch is at the cafe Zurich.
""")
def test_a_text_that_says_nothing_new_is_a_duplicate(old, new):
    assert compare(old, new).kind == compare(new, old).kind == "duplicate"


@pairs("""
    Run the migration before the deploy. | Run the deploy before the migration.
    Run the migration before the deploy. | Run the migration after the deploy.
    Copy the data from the replica. | Copy the data to the replica.
    Convert JSON to YAML. | Convert YAML into JSON.
    Alice manages Bob. | Alice is managed by Bob.
    Run `cp old new` first. | Run `cp new old` first.
    Pass -v to the runner. | Pass -V to the runner.
    The offset is a + b. | The offset is a - b.
    The offset is a * b. | The offset is a ** b.
    The data flows api -> queue. | The data flows api <- queue.
    Merging needs a review and a test. | Merging needs a review or a test.
    Reviewers must sign commits. | Reviewers may sign commits.
    Only admins delete projects. | Admins delete projects.
    Scale the pool up at night. | Scale the pool down at night.
    Lint the code, do not format it. | Do not lint the code, format it.
    Get the flag before a restart. | Set the flag before a restart.
    The user works at Acme. | The user worked at Acme.
    We own the billing service. | They own the billing service.
    The cache is a list. | The cache has a list.
    The API will support paging. | The API supports paging.
    The server uses TLS. | The server used TLS.
    The importer is slow. | The import is slow.
    The table is named user. | The table is named users.
    The flag is `Debug`. | The flag is `debug`.
    The separator is a `:`. | The separator is a `;`.
    Split on ",". | Split on ";".
    Check x before use. | Check !x before use.
    Die Migration läuft vor dem Deploy. | Die Migration läuft nach dem Deploy.
    Сервер вызывает клиент. | Клиент вызывает сервер.
    先部署再迁移。 | 先迁移再部署。
    सर्वर चालू है। | सर्वर चाली है।
""")
def test_another_sign_direction_order_or_word_is_no_duplicate(old, new):
    assert "duplicate" not in (compare(old, new).kind, compare(new, old).kind)


@pairs("""
    Priya owns the mail service. | The mail service is owned by Priya.
    Mocks are forbidden in integration tests. | Integration tests must not use mocks.
    The user's car is a blue Subaru. | The user drives a blue Subaru.
    The ORM used by the backend is SQLAlchemy. | SQLAlchemy is the backend's ORM.
    The dashboard reads from a replica. | The dashboard reads from the primary database.
""")
def test_what_takes_judgement_is_unclear(old, new):
    assert compare(old, new).kind == "unclear"


@pairs("""
    The payments API allows 100 requests a minute. | The search API allows 300 requests a minute.
    Tracing is enabled in staging. | Tracing is disabled in production.
    Tom lives in Lisbon. | Tom's sister lives in Porto.
    Deploys go out on Tuesdays. | Hotfix deploys go out on Fridays.
    The user likes jazz. | The user likes blues.
    The user does not drink tea. | The user does not drink coffee.
    The plan includes 3 projects. | The plan includes 5 seats.
    The shop opens at 9 am. | The shop closes at 6 pm.
    The dog is fed twice a day. | The dog is walked three times a day.
    The deploy failed on 3 March. | The deploy failed on 9 March.
    Service 7 listens on port 80. | Service 80 listens on port 443.
    The API talks to the billing service. | The API talks to the search service.
    The API is deployed with Helm. | The API is deployed to Frankfurt.
    The worker sends welcome emails. | The worker sends reminder emails.
    The pipeline runs unit tests. | The pipeline runs integration tests.
    Customers can pay by card. | Customers can pay by invoice.
    We migrated from Jenkins to Buildkite. | We migrated from MySQL to PostgreSQL.
    Release 2.0 shipped on 3 March. | Release 2.1 shipped on 9 April.
    Sprints last two weeks. | Sprint planning lasts two hours.
    The user is fluent in French. | The user is fluent in Spanish.
    The user works at Acme. | The user worked at Initech.
    The user has been to Japan. | The user has been to Peru.
    The user has a meeting on Monday. | The user has a meeting on Thursday.
    The user prefers concise answers. | The user prefers direct answers.
    Room 121 seats 3 people. | Tier 3 customers get 121 seats.
    Use proper component types | Use proper event types
    Use proper Svelte stores | Use proper derived stores
    Use MixedCaps for exported constants | Use mixedCaps for unexported constants
    The app listens on port 80. | The app also listens on port 443.
    The app listens on port 80. | The app listens on port 443 as well.
    The app also listens on port 443. | The app also listens on port 8080.
    Le service écoute sur le port 80. | Le service écoute également sur le port 443.
    Aplikacja nasłuchuje na porcie 80. | Aplikacja nasłuchuje również na porcie 443.
    应用监听80端口。 | 应用还监听443端口。
    アプリはポート80で待ち受けます。 | アプリはポート443でも待ち受けます。
    Prefer integration tests to unit tests. | Prefer running single tests to the whole suite.
    ReadRPS is the rate limit of the log. | WriteRPS is the rate limit of the log.
    Alice is on the platform team. | Alice leads the platform team.
    Never force-push to the main branch. | Force-pushing to feature branches is allowed.
    Alice manages Bob. | Bob manages Carol.
    The mailer calls the indexer. | The indexer calls the mailer.
    The importer reads CSV files. | The importer writes CSV files.
    Host db-1 has 8 GB. It is patched on Mondays. | Host db-2 has 4 GB. It is patched on Fridays.
    Do not edit the lock file. | The lock file is committed.
    Never push to main. | The release bot pushes to main.
    OpenJDK Java runtime for servers | OpenJDK Java runtime for servers (headless)
    Return the width of the main window. | Return the width and height of the main window.
    Ana: Thanks, Bo! I live in Rome. | Ana: Thanks, Bo! I live in Oslo.
""")
def test_other_facts_do_not_conflict(old, new):
    assert not compare(old, new).is_conflict


@pytest.mark.parametrize(
    "template",
    [
        "Service {0} listens on port {1}.",
        "Service {0} listens on port 8080.",
        "service-{0} keeps its logs for {0} days.",
        "The port of service {0} is {1}.",
        "Use port {1} for shard {0}.",
        "Restart worker {0} after a config change.",
        "Note {0}: the queue is drained before a restart.",
        "Fact number {0} about the build.",
        "This is memory number {0}.",
        "Memory {0}",
        "This is the {0}th note.",
        "The firewall allows port {1}.",
        "The library supports Python 3.{0}.",
        "The importer skips row {0}.",
        "The scheduler runs job {0} every {1} minutes.",
        "OPS-{0} tracks a flaky test.",
        "Alice reviewed pull request {0}.",
        "Alice owns service {0}.",
        "The team noted item {0} in the review.",
        "Port {1} belongs to service {0}.",
        "Dienst {0} lauscht auf Port {1}.",
        "服务{0}监听端口{1}。",
    ],
)
@given(numbers=st.lists(st.integers(0, 9999), min_size=2, max_size=2, unique=True))
def test_facts_of_one_template_do_not_conflict(template, numbers):
    old, new = (template.format(number, 8000 + number) for number in numbers)
    assert not compare(old, new).is_conflict


def test_the_reason_quotes_what_differs():
    verdict = compare("Deploys go out on Tuesdays.", "Deploys go out on Thursdays.")
    assert verdict.reason == 'same subject, "Tuesdays" against "Thursdays"'


def test_saying_the_same_and_more_is_an_overlap():
    old = "The billing service stores invoices in PostgreSQL."
    assert compare(old, f"{old} It is backed up every night.").kind == "overlap"
    assert (
        compare(old, "The billing service stores invoices and tax receipts in PostgreSQL.").kind
        == "overlap"
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("half an hour", "30min"),
        ("two weeks", "14 days"),
        ("twenty-five megabytes", "25MB"),
        ("$4,000", "4k dollars"),
        ("8 p.m.", "20:00"),
        ("midnight", "12am"),
        ("every other week", "fortnightly"),
        ("twice a day", "every 12 hours"),
    ],
)
def test_a_quantity_equals_its_other_spellings(first, second):
    (one,), (other,) = read_words(first), read_words(second)
    assert one.key == other.key


def test_long_texts_that_differ_only_at_the_end_contradict():
    text = " ".join(f"step{number} of" for number in range(3000))
    assert compare(f"{text} Monday", f"{text} Friday").kind == "contradiction"


LONG = (
    "When the nightly export of the billing ledger finishes, the scheduler copies the archive to "
    "the bucket in Frankfurt, waits 30 minutes for the checksum from `verify.sh`, and then on "
    "Monday sends a short summary to the finance channel for review."
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30", "45"),
        ("Frankfurt", "Dublin"),
        ("Monday", "Friday"),
        ("verify.sh", "check.py"),
        ("short", "detailed"),
        ("copies", "never copies"),
    ],
)
def test_one_changed_value_contradicts_in_a_long_text(old, new):
    assert compare(LONG, LONG.replace(old, new)).kind == "contradiction"


def test_another_plain_word_is_unclear_and_is_quoted():
    old = (
        "The portal shall give every member of a project the ability to export the reports of "
        "that project."
    )
    assert compare(old, old.replace("export", "archive")) == (
        "unclear",
        '"export" against "archive"',
    )


def test_a_sentence_contradicts_one_in_a_longer_memory():
    old = "Sessions live in Redis. Idle sessions expire after 30 minutes. Ask Bo for access."
    assert compare(old, "Idle sessions expire after 2 hours.").kind == "contradiction"


def test_a_wording_that_many_memories_have_is_no_evidence():
    old, new, *others = (f"The report is published in {city}." for city in CITIES)
    assert compare(old, new, others[:1]).kind == "contradiction"
    assert compare(old, new, others).kind == "unclear"


def test_a_subject_that_many_memories_have_is_no_template():
    others = ["The user likes jazz.", "The user lives in Oslo.", "The user wakes up early."]
    assert compare("The user is vegan.", "The user is vegetarian.", others).kind == "contradiction"


def test_the_line_that_introduces_a_list_does_not_make_its_items_alike():
    lead = "A transfer is matched by these criteria:\n"
    assert not compare(f"{lead}Resources", f"{lead}Resource templates").is_conflict
    assert compare(f"{lead}The gap is 4 days", f"{lead}The gap is 9 days").kind == "contradiction"


CITIES = ("Rome", "Oslo", "Bern", "Riga", "Lima")
PIECES = (
    "the a not is has for in from than , : . ? 's 3 9:30 once per day Monday Go Tom use moved it"
)
TEXTS = st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_texts_get_a_verdict_with_a_reason(old, new):
    assert compare(old, new).reason
    assert compare(old, old).kind == "duplicate"
