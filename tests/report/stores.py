"""A small shop's store with something for every section. docs/report.png shows it."""

from datetime import date, timedelta

TODAY = date(2026, 6, 1)
NOW = ("--now", TODAY.isoformat())
UPLOAD = '''def upload(receipt):
    """Send a receipt to the archive."""
    for attempt in range({}):
        if archive.put(receipt, timeout=10):
            return
    raise UploadFailed(receipt.id)
'''
PAGES = {
    "releases": ("Releases", "How a change ships.", "when does a change ship", "on-call"),
    "payments": ("Payments", "How a card is charged.", "how is a card charged", "database"),
    "database": ("Database", "Where orders are kept.", "where are orders kept", "releases"),
    "on-call": ("On call", "Who answers an alert.", "who answers an alert", "payments"),
}
# id: (page, content, query)
FACTS = {
    "deploy-day": ("releases", "Production deploys go out on Tuesdays.", "when do we deploy"),
    "canary": ("releases", "A canary takes 5% of traffic for an hour.", "canary traffic"),
    "feature-flags": ("releases", "Unfinished work hides behind a flag.", "unfinished work"),
    # Its query shares no word with it, so this test fails.
    "rollback": ("releases", "Revert by promoting the previous image.", "undo an outage"),
    "changelog": ("releases", "The changelog is built from commit subjects.", None),
    "money-in-cents": ("payments", "Amounts are whole cents, never floats.", "amounts as floats"),
    "idempotency": ("payments", "Every charge has an idempotency key.", "idempotency key"),
    "refund-window": ("payments", "Refunds are accepted for 30 days.", "are refunds accepted"),
    "webhooks": ("payments", "Webhooks can arrive twice.", "webhook arrives twice"),
    "vat": ("payments", "VAT is rounded once for each invoice.", "rounding VAT"),
    "migrations": ("database", "Migrations must run without a table lock.", "migration lock"),
    "replica-lag": ("database", "The replica may lag by two seconds.", "replica lag"),
    "backups": ("database", "Backups are restored as a drill each month.", "restore backups"),
    "pool-size": ("database", "Each worker holds ten connections.", "worker connections"),
    "pager": ("on-call", "The pager changes hands on Monday morning.", "pager changes hands"),
    "status-page": ("on-call", "Post to the status page within 15 minutes.", "status page"),
    "postmortems": ("on-call", "A postmortem names causes, not people.", None),
}
SESSIONS = {
    "Map the checkout": 12,
    "Trace a double charge": 25,
    "Upgrade the driver": -10,
    "Split the orders table": 30,
    "Retry failed uploads": 45,
    "Shorten the canary": 55,
}


def days_ago(days):
    return f"{TODAY - timedelta(days=days)}T12:00:00+00:00"


def commit(project, message, days, author="Test"):
    project.git("add", "-A")
    signed = (f"--date={days_ago(days)}", f"--author={author} <test@example.com>")
    project.git("commit", "-qm", message, *signed)


def fill_shop(project):
    project.write("shop/receipts.py", UPLOAD.format(3))
    project.write("shop/rates.py", "VAT = 20\n")
    for slug, (title, summary, query, other) in PAGES.items():
        project.write(f"concepts/{slug}.md", f"# {title}\n\n{summary} See [[{other}]].\n")
        case = {"memory_id": f"concepts/{slug}", "priority": 60, "queries": [query]}
        project.write(f"test-cases/concepts/{slug}.json", case)
    commit(project, "Start the wiki", 160)
    for place, (name, (page, content, query)) in enumerate(FACTS.items()):
        edges = [{"to": f"concepts/{page}", "relation": "supports"}]
        priority = 80 if place % 5 == 0 else 60
        queries = [query] if query else []
        project.memory(name, content, queries, tags=[page], edges=edges, priority=priority)
        if place % 2 == 0:
            commit(project, f"Remember {name}", 150 - 8 * place)
    retries = ("A receipt upload is tried three times.", "--id", "upload-retries")
    project.ok("add", *retries, "-q", "upload tries", "--cite", "shop/receipts.py::upload")
    project.ok("link", "upload-retries", "idempotency")
    project.memory("deploy-day-2025", "We shipped on Fridays.", status="retired")
    project.ok("link", "deploy-day", "deploy-day-2025", "--relation", "supersedes")
    project.ok("update", "vat", "--cite", "shop/rates.py:1")
    commit(project, "Remember the retries", 18)
    for days in range(16, 10, -1):
        project.write("shop/rates.py", f"VAT = 20\nPOSTAGE = {days}\n")
        commit(project, "Change the postage", days)
    project.write("shop/receipts.py", UPLOAD.format(5))
    commit(project, "Try uploads for longer", 3)
    project.ok("add", "Refunds are accepted for 60 days.", "-q", "refunds", "--propose")
    _use(project)


def _use(project):
    uses = {"upload tries": 9, "when do we deploy": 6, "replica lag": 3, "rounding VAT": 2}
    for query, times in uses.items():
        for days in range(times):
            project.ok("--now", days_ago(days + 1), "search", query, "--limit", 1)
    for place, (task, gain) in enumerate(SESSIONS.items()):
        when = ("--now", days_ago(40 - 6 * place))
        project.ok(*when, "session", "start", "--task", task, "--knowledge", 30)
        project.ok(*when, "session", "end", "--summary", f"{task}: done.", "--knowledge", 30 + gain)
