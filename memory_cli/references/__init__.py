"""What prose refers to in a repository: files, folders, identifiers, variables and targets."""
