"""Lemming (Müller et al. 2015) as a pipeline: a tagger, then a ranker of edit trees."""
