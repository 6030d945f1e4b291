# With systems.yaml, adds two other lemmatizers to the wide study. They get the ranker's 1,000
# types and its tables, and have no use for raw text.
more_runs:
  - systems: [udpipe, stanza]
    conditions: [types1k+all]
