# The whole study of Bergmanis & Goldwater (2019). To change it, put the keys that differ in a
# file of your own and pass that with --configfile. docs/configuration.md explains each key.

study: paper # results go to results/<study>/
description: The paper's study on UD 2.2, the UniMorph tables of 2018 and current Wikipedia dumps.

languages: [bg, cs, et, fi, lv, pl, ro, ru, sv, tr]
development_languages: [et, fi, lv, pl, ru] # those of Table 2 and Figure 1
seeds: [1]

# Each entry runs every system on every condition that it can learn from.
runs:
  # Table 2: types against tokens
  - systems: [baseline, lemming, hmam, lematus0, lematus20]
    conditions: [tokens1k, types1k]
    languages: development
  # Figure 1: tables and Wikipedia only
  - systems: [lematus0, lematus20]
    conditions: [um1k, um2k, um5k, um5kx2, um5kx3, um5kx5]
    languages: development
  # Tables 3 and 5 to 8, Figure 2: augmentation
  - systems: [baseline, autoencode, hmam, lematus0, lematus20]
    conditions: [types1k, types1k+um1k, types1k+um5k, types1k+um10k]
  # Tables 4 and 9: medium resources
  - systems: [lematus20]
    conditions: [tokens10k, tokens10k+um10k]
  # Not in the paper: whether contexts help by telling which source an example is from
  - systems: [lematus20_filtered, lematus0_marked]
    conditions: [types1k+um10k]
  # Not in the paper: the ranker and its ablations
  - systems: [ranker]
    conditions: [types1k+all, types1k+text, types1k+tables, types1k+um10k, types1k, all, tokens10k+all]
  - systems: [ranker_nocontext]
    conditions: [types1k+all]
more_runs: [] # added to `runs`, which your own `runs` would replace

# A word is unseen if it is in none of these training sets. The others of the paper are parts of
# them. The list is fixed so that "unseen" means the same whichever runs you make.
unseen_from: [types1k, tokens10k, um10k, um5kx2, um5kx3, um5kx5]
skip_hyphenated_lemmas: true
train_as_text: false # whether conditions with the whole text also get the training split's sentences
validation_words: 3000 # the start of dev, on which the neural systems stop and choose weights

# Changes to hyperparameters, such as {lematus: {patience: 10}}. docs/systems.md lists them.
settings: {}

# Systems of your own for `runs`: a variant such as {drop3: {base: lematus0, dropout: 0.3}}, a
# class, or a pair of commands.
systems: {}

# Records that older code made stay valid. With true, or a list of systems, they are made again.
redo_outdated: false

error_samples: true # whether the report quotes sentences from dev

downloads:
  contact: "" # your address or home page, which Wikimedia asks clients to send
  retries: 6
  wikimedia: https://dumps.wikimedia.org
  unimorph: https://raw.githubusercontent.com/unimorph
  copies: "" # a folder with files that you already have; they are recognised by their checksums

data: data # what {data} stands for in a path

# Each file is a path, a URL or wikipedia:<code>[/<YYYYMMDD>], or a list of these.
# `megabytes` is the rough size of a language's downloads: that of its Wikipedia in June 2023.
sources:
  bg:
    name: Bulgarian
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/r2.2/bg_btb-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/r2.2/bg_btb-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Bulgarian-BTB/r2.2/bg_btb-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/bul/82a773cbd722608f4788d16a4bdf4a5389ced1c5/bul
    text: wikipedia:bg
    megabytes: 440
  cs:
    name: Czech
    train:
      - https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-train-c.conllu
      - https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-train-l.conllu
      - https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-train-m.conllu
      - https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-train-v.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/r2.2/cs_pdt-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/ces/bb6738fc8992992f659674eefc807d35ad0d741e/ces
    text: wikipedia:cs
    megabytes: 1110
  et:
    name: Estonian
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Estonian-EDT/r2.2/et_edt-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Estonian-EDT/r2.2/et_edt-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Estonian-EDT/r2.2/et_edt-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/est/fc21f01ae47709a575db6b4abcd025bf55af6289/est
    text: wikipedia:et
    megabytes: 270
  fi:
    name: Finnish
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/r2.2/fi_tdt-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/r2.2/fi_tdt-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/r2.2/fi_tdt-ud-test.conllu
    tables:
      - https://raw.githubusercontent.com/unimorph/fin/00fdf41534f8c17aba3db935e3788b943b6bd11d/fin.1
      - https://raw.githubusercontent.com/unimorph/fin/00fdf41534f8c17aba3db935e3788b943b6bd11d/fin.2
    text: wikipedia:fi
    megabytes: 920
  lv:
    name: Latvian
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Latvian-LVTB/r2.2/lv_lvtb-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Latvian-LVTB/r2.2/lv_lvtb-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Latvian-LVTB/r2.2/lv_lvtb-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/lav/f82a04c8b54cd49362753aa267da09da16c5373a/lav
    text: wikipedia:lv
    megabytes: 180
  pl:
    name: Polish
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/r2.2/pl_sz-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/r2.2/pl_sz-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Polish-PDB/r2.2/pl_sz-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/pol/a90f8665ad92541e8e6ea1fb510b998e1b987934/pol
    text: wikipedia:pl
    megabytes: 2450
  ro:
    name: Romanian
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/r2.2/ro_rrt-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/r2.2/ro_rrt-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Romanian-RRT/r2.2/ro_rrt-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/ron/8b5169ce1969e151da1883cccee07e7356545b7e/ron
    text: wikipedia:ro
    megabytes: 650
  ru:
    name: Russian
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/r2.2/ru_gsd-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/r2.2/ru_gsd-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/r2.2/ru_gsd-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/rus/1ea92fd28badaf35e965bf42aa8b7f4086e503ec/rus
    text: wikipedia:ru
    megabytes: 5220
  sv:
    name: Swedish
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/r2.2/sv_talbanken-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/r2.2/sv_talbanken-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Swedish-Talbanken/r2.2/sv_talbanken-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/swe/f74039aeb6b2fa4ad5ce704fc58e5076ecdca2cd/swe
    text: wikipedia:sv
    megabytes: 1580
  tr:
    name: Turkish
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/r2.2/tr_imst-ud-train.conllu
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/r2.2/tr_imst-ud-dev.conllu
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/r2.2/tr_imst-ud-test.conllu
    tables: https://raw.githubusercontent.com/unimorph/tur/d139671ee7a08652cc9926773589d8223da78be4/tur
    text: wikipedia:tr
    megabytes: 870
