import pytest


@pytest.mark.parametrize(
    ("code", "fact", "query"),
    [
        ("zh", "我们的生产环境每周二部署。", "什么时候部署"),
        ("ja", "本番環境は火曜日にデプロイします。", "デプロイはいつ"),
        ("ko", "운영 환경은 화요일에 배포합니다.", "화요일에 배포"),
        ("th", "เราปล่อยระบบทุกวันอังคาร", "วันอังคาร"),
        ("he", "הפריסה מתבצעת ביום שלישי.", "מתי הפריסה"),
    ],
)
def test_a_language_with_no_stemmer_is_taken(project, code, fact, query):
    project.configure(search={"languages": [code]})
    project.memory("day", fact)
    result = project.ok("search", query)
    assert [match["id"] for match in result["matches"]] == ["day"]
    assert "warnings" not in result
