"""Learning from a conversation, with a judge."""
