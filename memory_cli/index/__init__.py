"""The inverted index of a snapshot, and the entries, links and test cases that it serves."""
