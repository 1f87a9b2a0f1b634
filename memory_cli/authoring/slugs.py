"""Validate the slug of a new page."""

from memory_cli.store.config import Config
from memory_cli.store.ids import name_fault


def slug_fault(config: Config, slug: str) -> str | None:
    """Why `slug` cannot be a new page's, if it cannot."""
    parts = slug.split("/")
    if ".." in parts or slug.startswith("/"):
        return "it leads out of the pages folder"
    for part in parts:
        if fault := name_fault(part):
            return fault
    if config.page_slug(config.page_path(slug)) is None:
        return "the store leaves that path out of its pages (see pages.exclude)"
    return None
