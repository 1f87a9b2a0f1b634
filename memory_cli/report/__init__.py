"""The HTML report: what the other workflows know of a store, in one file that stands alone."""
