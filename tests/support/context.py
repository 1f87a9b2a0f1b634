"""What a context block includes."""


def included(project, *words):
    return project.ok("context", *words)["included"]
