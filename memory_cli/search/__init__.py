"""From a query to ranked matches: lanes, fusion, ranking, filters and the embedding model."""
