"""Pages, and the graph that they make."""

import pytest

from memory_cli.checks.validate.links import link_faults
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace, find_root


class Wiki:
    """Writes a project's pages, and reads its graph as it is now."""

    def __init__(self, project):
        self.project = project

    def write(self, pages):
        for slug, text in pages.items():
            self.project.write(f"concepts/{slug}.md", text)

    def read(self, slug):
        return self.project.read(f"concepts/{slug}.md")

    def snapshot(self):
        return current(Workspace(find_root(self.project.root)))

    def edges(self):
        edges = Graph.of(self.snapshot()).edges()
        return {tuple(end.id.removeprefix("concepts/") for end in edge[:2]) for edge in edges}

    def faults(self, snapshot=None):
        snapshot = snapshot or self.snapshot()
        return list(link_faults(snapshot, Corpus.of(snapshot).entries()))


@pytest.fixture
def wiki(project):
    return Wiki(project)
