"""Conversations, as agents' clients record them."""
