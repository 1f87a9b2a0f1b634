"""Which lines of a repository's instructions name something that it had and no longer has."""
