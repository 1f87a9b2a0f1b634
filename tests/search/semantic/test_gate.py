def test_the_model_lets_a_paraphrase_through_the_gate_and_no_other_ticket(meaning):
    def included(prompt):
        return meaning.ok("context", prompt)["included"]

    assert included("what breed is her dog?") == ["pet"]
    assert included("OPS-43") == included("write a haiku") == []
    meaning.configure(search={"semantic": False})
    assert included("what breed is her dog?") == []
