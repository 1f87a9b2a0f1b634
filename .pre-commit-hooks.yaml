- id: memory-cli
  name: memory-cli
  description: Stop a commit that newly breaks the memory store or its retrieval tests.
  entry: memory-cli hook pre-commit
  language: python
  # It reads the staging area itself, and a commit that only deletes files can break a link.
  pass_filenames: false
  always_run: true
  # The framework hides what a passing hook prints, such as the memories that became stale.
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
- id: memory-cli-audit
  name: memory-cli audit
  description: Stop a commit while AGENTS.md or its like names something that is gone.
  entry: memory-cli audit --text
  language: python
  # A line turns false when other files change.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
