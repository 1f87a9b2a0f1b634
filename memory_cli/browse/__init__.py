"""Look at entries: show, list, trace and history."""
