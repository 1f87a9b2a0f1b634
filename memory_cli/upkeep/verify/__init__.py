"""`verify`: check whether entries still hold, with or without a judge, and record the outcome."""
