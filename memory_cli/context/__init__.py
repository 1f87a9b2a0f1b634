"""The block of memory that an agent reads before it works."""
