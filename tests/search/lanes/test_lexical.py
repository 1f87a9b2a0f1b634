from itertools import combinations

import pytest

from memory_cli import Store
from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes.lexical import LexicalLane
from memory_cli.store.work_tree import WorkTree
from memory_cli.store.workspace import Workspace

TEXTS = [
    "A rollback needs the release manager, and a rollback is logged.",
    "The release was rolled back by getUserById.",
    "Die Datenbankverbindung bricht nachts ab.",
    "Die Verbindung zum Drucker ist langsam.",
]


@pytest.mark.parametrize("languages", ['["en"]', '["en", "de"]'])
def test_a_few_documents_score_as_they_do_among_all(tmp_path, languages):
    store = Store.init(tmp_path)
    config = f'{{"format": 1, "search": {{"languages": {languages}}}}}'
    (tmp_path / "memory.config.json").write_text(config)
    for text in TEXTS:
        store.add(text, untested=True)
    corpus = Corpus.of(WorkTree(Workspace(tmp_path)))
    for word in corpus.analyzer.words("rollback release relaese the user getUserById Verbindung"):
        scores = LexicalLane(corpus).word_scores(word)
        assert scores
        for pair in map(set, combinations(range(len(TEXTS)), 2)):
            expected = {number: scores[number] for number in pair & scores.keys()}
            assert LexicalLane(corpus).word_scores_among(word, pair) == expected
