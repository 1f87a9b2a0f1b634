"""Turn the files that users already have into memories, episodes and pages."""
