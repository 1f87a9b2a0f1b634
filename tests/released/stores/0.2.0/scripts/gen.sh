echo generating
