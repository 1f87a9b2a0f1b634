"""Shared by the tests of the search lanes."""


def without(lane):
    return "--set", f"search.weights.{lane}=0"


def talk(project, session, *lines, **fields):
    for place, line in enumerate(lines):
        project.memory(f"{session}{place}", line, session=session, position=place, **fields)


def edges(*targets, relation="related"):
    return [{"to": target, "relation": relation} for target in targets]
