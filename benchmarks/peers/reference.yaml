# With systems.yaml, adds the other lemmatizers to the reference study.
more_runs:
  - systems: [udpipe, spacy, stanza, simplemma]
    conditions: [types1k+um10k]
