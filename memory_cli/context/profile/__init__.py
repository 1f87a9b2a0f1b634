"""The profile: two short lists of one-line facts that are always in context."""
