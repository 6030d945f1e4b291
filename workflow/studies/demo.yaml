# Every cell of the study on an invented language, offline, with tiny networks trained briefly.
study: demo
description: >-
  This is the demo. Its language is synthetic and its networks are tiny, so it shows how the study
  works and says nothing about real languages.
languages: [qaa]
development_languages: [qaa]
validation_words: 300
settings:
  lematus:
    embedding_size: 32
    state_size: 32
    batch_size: 32
    dropout: 0
    embedding_scale: 1
    epsilon: 1.0e-5
    beam_width: 3
    max_updates: 600
  hmam:
    embedding_size: 16
    state_size: 32
    alignment_sweeps: 5
    max_updates: 800
  ranker:
    self_labelled_words: 5000
sources:
  qaa:
    name: Synthetic
    train: synthetic:1/train
    dev: synthetic:1/dev
    test: synthetic:1/test
    tables: synthetic:1/tables
    text: synthetic:1/text
