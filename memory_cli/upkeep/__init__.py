"""Keep a store current: scores, feedback, verify, maintain and stats."""
