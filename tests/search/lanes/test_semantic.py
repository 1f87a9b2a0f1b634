import pytest

from tests.project import warning_codes


def test_meaning_finds_what_shares_no_word(meaning):
    assert meaning.found("who has a dog", "--set", "search.semantic=false") == []
    first, *others = meaning.ok("search", "who has a dog", "--explain")["matches"]
    assert (first["id"], first["explain"]["lanes"], others) == ("pet", {"semantic": 1}, [])


@pytest.mark.parametrize("query", ["what is the capital of Peru", "OPS-43", '"', "*", "😀"])
def test_an_unrelated_query_still_finds_nothing(meaning, query):
    assert meaning.found(query) == []


def test_exact_words_still_decide(meaning):
    facts = {
        "C++": "The engine is written in C++.",
        "C#": "The tools are written in C#.",
        "python 3.11": "The service requires Python 3.11.",
        "python 3.1": "The scripts require Python 3.1.",
        "OPS-24": "OPS-24 tracks 42 slow queries.",
        "部署": "生产环境每周二部署。",
    }
    meaning.memory("c", "The firmware is written in C.")
    for number, content in enumerate(facts.values()):
        meaning.memory(f"m{number}", content)
    assert [meaning.found(query)[0] for query in facts] == [f"m{n}" for n in range(len(facts))]
    assert meaning.found("ops-42")[0] == "ticket"


def test_a_retirement_and_a_section_are_seen(meaning):
    assert meaning.found("who has a dog") == ["pet"]
    meaning.memory("pet", "Ana owns a golden retriever.", status="retired")
    meaning.write("concepts/team.md", "# Team\nWe write software.\n## Bo\nBo owns a puppy.\n")
    [match] = meaning.ok("search", "who has a dog")["matches"]
    assert (match["id"], match["heading"]) == ("concepts/team", "Bo")


def test_an_empty_store(project, model_files):
    assert project.found("dog", "--set", "search.semantic=true") == []


def test_ablate_has_the_lane(meaning):
    asked = {"query": "who has a dog", "relevant": ["pet"]}
    lanes = meaning.ok("eval", "ablate", "--queries", "-", stdin=asked)["lanes"]
    assert [lane["lane"] for lane in lanes if lane["losses"]] == ["semantic"]


@pytest.fixture(params=["no files", "damaged", "not downloaded", "a path", "no extra"])
def broken(request, meaning, model_files, tmp_path, monkeypatch):
    monkeypatch.delenv("MEMORY_CLI_MODEL_DIR", raising=False)
    if request.param in ("no files", "damaged"):
        monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path))
    if request.param == "damaged":
        (tmp_path / "tokenizer.json").write_bytes(model_files.tokenizer.read_bytes())
        (tmp_path / "model.onnx").write_bytes(model_files.weights.read_bytes()[:1000])
    elif request.param == "not downloaded":
        meaning.configure(search={"model": "nobody/nothing@main"})
    elif request.param == "a path":
        meaning.configure(search={"model": "Xenova/all-MiniLM-L6-v2@../.."})
    elif request.param == "no extra":
        (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['numpy'] = None")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return meaning


def test_without_the_model_search_warns_and_verdicts_refuse(broken):
    run = broken.spawn("search", "deploys")
    assert (run.code, run.err, run.json["matches"][0]["id"]) == (0, "", "deploy")
    assert warning_codes(run.json) == ["model_unavailable"]
    for command in (["test"], ["eval", "run"]):
        run = broken.spawn(*command)
        assert (run.code, run.json["error"]) == (1, "model_unavailable")


def test_a_model_in_a_folder(meaning, model_files, tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").write_bytes(model_files.tokenizer.read_bytes())
    (tmp_path / "model.onnx").write_bytes(model_files.weights.read_bytes())
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path))
    meaning.configure(search={"model": "nobody/nothing@main"})
    assert meaning.found("who has a dog") == ["pet"]


@pytest.mark.parametrize("query", ["秘鲁的首都是哪里", "페루의 수도는 어디입니까", "столица Перу"])
def test_an_english_model_finds_nothing_by_a_script_that_it_cannot_read(meaning, query):
    for number, content in enumerate(["生产环境每周二部署。", "배포는 화요일에.", "Сервер упал."]):
        meaning.memory(f"m{number}", content)
    assert meaning.found(query) == []


def test_without_the_model_diff_refuses_and_add_says_so(meaning, monkeypatch, tmp_path):
    meaning.commit()
    meaning.memory("deploy", "Coffee is free.")
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path / "nowhere"))
    assert meaning.fails("diff")["error"] == "model_unavailable"
    tyres = ("add", "The automobile needs new tyres.", "-q")
    assert "without the model" in meaning.fails(*tyres, "car wheels")["message"]
    assert meaning.ok(*tyres, "tyres")["warnings"][0]["code"] == "model_unavailable"


def test_a_store_of_three_on_one_subject(project, model_files):
    project.configure(search={"semantic": True})
    facts = ["Ana owns a golden retriever.", "Bo walks his beagle daily.", "Cy feeds a poodle."]
    for number, content in enumerate(facts):
        project.memory(f"m{number}", content)
    assert sorted(project.found("dogs")) == ["m0", "m1", "m2"]
    for query in ("how do volcanoes form", "tax return deadline", "kubernetes ingress timeout"):
        assert project.found(query) == []


def test_the_sections_of_a_page_leave_room_for_a_fact(meaning):
    sections = (f"## Dog {number}\nWho has dog {number}?\n" for number in range(101))
    filler = (f"## Tax {number}\nInvoice {number} is due.\n" for number in range(200))
    meaning.write("concepts/kennel.md", "".join(sections))
    meaning.write("concepts/ledger.md", "".join(filler))
    assert meaning.found("who has a dog")[:2] == ["concepts/kennel", "pet"]
