"""An entry's file as named values, so that two versions compare whatever their layout."""

from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable, parse_object
from memory_cli.store.json_edit import same_json


def fields_of(path: str, data: bytes | Unreadable | None) -> Json:
    """A memory's fields, or a page's frontmatter and `content`. Empty if it cannot be read."""
    if not isinstance(data, bytes):
        return {}
    if path.endswith(".json"):
        try:
            return parse_object(data)
        except Unreadable:
            return {}
    from memory_cli.store.pages.parse import frontmatter_values, parse_page

    page = parse_page(path, "page", data).entry
    if page is None:
        return {}
    values = frontmatter_values(data)
    if "content" in values:
        values["frontmatter.content"] = values["content"]
    return {**values, "content": page.content}


def changed_fields(before: Json, after: Json) -> list[str]:
    return [name for name in after | before if not same_json(before.get(name), after.get(name))]
