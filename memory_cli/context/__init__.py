"""The context block that an agent reads, its relevance gate, the profile and sessions."""
