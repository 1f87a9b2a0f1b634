"""Put the report's data and the files of `assets/` into one HTML document.

Stored text enters it as JSON only, and the scripts make text nodes of it. The policy then allows
just these scripts and styles, no request, and no string to be parsed as markup.
"""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from memory_cli.report.data import ReportData
from memory_cli.results import plural, to_json, to_text
from memory_cli.store.secrets import mask

_STYLES = ("theme.css", "layout.css", "parts.css", "markdown.css", "charts.css")
# In this order: they share one scope, and each uses only those before it.
_SCRIPTS = (
    *("dom.js", "address.js", "markdown.js", "store.js", "remedies.js", "detail.js"),
    *("table.js", "overview.js", "findings.js"),
    *("plot.js", "charts.js", "forces.js", "map.js", "graph.js", "main.js"),
)


def render(data: ReportData) -> str:
    style = "\n".join(map(_asset, _STYLES))
    script = "\n".join(map(_asset, _SCRIPTS))
    policy = (
        "default-src 'none'",
        f"script-src {_csp_hash(script)}",
        f"style-src {_csp_hash(style)}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    )
    counts = (
        plural(len(data.entries), "entry", "entries"),
        plural(len(data.tests.failures), "failing test"),
        plural(len(data.stale), "stale entry", "stale entries"),
        plural(len(data.reviews), "pending review"),
    )
    return Template(_asset("page.html")).substitute(
        policy="; ".join(policy),
        name=escape(data.name),
        counts=", ".join(counts),
        style=style,
        data=_script_safe_json(data),
        script=script,
    )


def _asset(name: str) -> str:
    return (files("memory_cli.report") / "assets" / name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _script_safe_json(data: ReportData) -> str:
    """JSON in which nothing can end its script element, or be refused by a browser's parser."""
    return to_text(mask(to_json(data))).replace("<", "\\u003c")
