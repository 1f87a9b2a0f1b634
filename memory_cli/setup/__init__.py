"""Wire a project up to an agent client."""
