"""A context block: how an entry is shown in it, and what fits its budget."""
