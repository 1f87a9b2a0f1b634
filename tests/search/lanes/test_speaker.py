from tests.support.lanes import talk, without


def test_a_named_speaker_comes_first(project):
    talk(project, "a", "Bo: Ana, I adopted a cat.")
    talk(project, "b", "Ana: Bo, I adopted a cat.")
    assert project.found("What did Ana adopt?")[0] == "b0"
    assert project.found("What did Ana adopt?", *without("speaker"))[0] == "a0"
