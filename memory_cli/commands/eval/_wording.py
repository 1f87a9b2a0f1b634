"""What several of the text views say."""

from memory_cli.results import clip, plural

SIGNIFICANT = 0.05
_QUERY_CHARS = 200


def one_line(query: str) -> str:
    """A logged prompt may be pages long."""
    return clip(query, _QUERY_CHARS)


def record(wins: int, losses: int, ties: int, p_value: float) -> str:
    chance = f"p = {p_value:.3f}" if p_value >= 0.001 else "p < 0.001"
    counts = (plural(wins, "win"), plural(losses, "loss", "losses"), plural(ties, "tie"))
    return f"{', '.join(counts)} ({chance})"
