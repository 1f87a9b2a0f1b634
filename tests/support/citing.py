"""The state of a memory's citations."""


def state(project):
    return project.ok("scores")["scores"][0]["citations"]


def match(project, *flags):
    return project.ok("search", "uploads retried", *flags)["matches"][0]
