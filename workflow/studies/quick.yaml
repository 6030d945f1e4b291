# A first real run: Latvian, downloaded, with the cells behind the paper's main finding.
study: quick
description: The paper's headline comparison for Latvian, on downloaded data.
languages: [lv]
runs:
  - systems: [baseline, hmam, lematus0, lematus20]
    conditions: [types1k, types1k+um10k]
  - systems: [ranker]
    conditions: [types1k+all]
