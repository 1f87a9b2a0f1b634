"""An agent client's hook: an event comes in, and a context block goes out."""
