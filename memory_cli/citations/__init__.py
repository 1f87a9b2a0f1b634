"""Citations: anchor them, and check whether the text that they name has changed."""
