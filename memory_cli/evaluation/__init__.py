"""Measure retrieval: metrics, ablation, comparisons, log replay and blinded A/B packets."""
