"""Changes that wait for a person: propose, list and decide."""
