"""Find the memories that a new or changed one disagrees with or repeats."""
