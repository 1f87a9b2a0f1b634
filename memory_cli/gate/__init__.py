"""The relevance gate, which keeps a prompt from getting memories that do not bear on it."""
