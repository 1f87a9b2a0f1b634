"""What git knows of an entry: who changed it, when, and under which names."""
