"""Set up agent clients and git hooks, and check the setup with `doctor`."""
