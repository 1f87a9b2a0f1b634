"""A store of unrelated facts, and prompts on which any good gate agrees."""

import json

FACTS = {
    "changelog": "The changelog is written by release-please from conventional commits.",
    "kafka": "Kafka consumers commit their offsets only after the ledger write succeeds.",
    "fonts": "Fonts are subsetted at build time with glyphhanger.",
    "billing": "Invoices are rendered by the billing worker, never in a request.",
    "redis": "Redis evicts sessions after thirty minutes.",
    "terraform": "Terraform state lives in a locked bucket per region.",
    "locale": "Translations are pulled from Crowdin every Monday.",
    "avatar": "Avatars are resized to 256 pixels by imgproxy.",
    "sentry": "Sentry samples a tenth of browser traces.",
    "postgres": "Postgres migrations run under an advisory lock.",
}
ASKS = "When do the Kafka consumers commit their offsets to the ledger?"
UNRELATED = "Write a haiku about autumn."
KAFKA_TEST = "test-cases/kafka.json"


def stock(project, **test):
    """Write the facts, with these fields in the test of `kafka`."""
    for name, content in FACTS.items():
        project.memory(name, content)
    project.write(KAFKA_TEST, {"memory_id": "kafka", "queries": ["kafka offsets"], **test})
    return project


def hook_block(project, prompt, session="s"):
    """What the real hook process injects for a prompt."""
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "session_id": session}
    out = project.spawn("hook", stdin=event | {"cwd": str(project.root)}).out
    return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""
