"""The HTML report: a store's entries, tests, problems and history in one self-contained file."""
