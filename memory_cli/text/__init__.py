"""Words, stems, dates and globs. Nothing here knows of a store."""
