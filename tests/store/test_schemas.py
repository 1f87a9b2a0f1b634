import json

from memory_cli.store import cases, config, layout, memory


def schema(name):
    return json.loads((layout.bundled_folder("schemas") / f"{name}.schema.json").read_text())[
        "properties"
    ]


def test_schemas_and_readers_know_the_same_fields():
    assert schema("memory").keys() == memory.FIELDS.keys()
    assert schema("test-case").keys() == cases.FIELDS.keys()
    published = {
        f"{section}.{name}": spec.get("default")
        for section, group in schema("config").items()
        for name, spec in group.get("properties", {}).items()
    }
    published |= {
        name: spec["default"] for name, spec in schema("config").items() if "default" in spec
    }
    assert published == {key.removesuffix(".*"): row[0] for key, row in config.SETTINGS.items()}
