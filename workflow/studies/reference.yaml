# The paper's study on local stand-in data (see docs/data.md). Name its folder: --config data=FOLDER
study: reference
description: >-
  The paper's study on public data that stands in for the paper's. Dev sets are UD 2.2's, but
  several training sets and tables are partial, and the text is 0.6 to 2.3 million words a language,
  only partly from Wikipedia.
error_samples: false # the report is published, and the sentences are not ours to publish
sources:
  bg:
    name: Bulgarian
    train: "{data}/bg/train.conllu.xz"
    dev: "{data}/bg/dev.conllu.xz"
    test: "{data}/bg/test.conllu.xz"
    tables: "{data}/bg/tables.tsv.xz"
    text: "{data}/bg/text.txt.xz"
  cs:
    name: Czech
    train: "{data}/cs/train.conllu.xz"
    dev: "{data}/cs/dev.conllu.xz"
    test: "{data}/cs/test.conllu.xz"
    tables: "{data}/cs/tables.tsv.xz"
    text: "{data}/cs/text.txt.xz"
  et:
    name: Estonian
    train: "{data}/et/train.conllu.xz"
    dev: "{data}/et/dev.conllu.xz"
    test: "{data}/et/test.conllu.xz"
    tables: "{data}/et/tables.tsv.xz"
    text: "{data}/et/text.txt.xz"
  fi:
    name: Finnish
    train: "{data}/fi/train.conllu.xz"
    dev: "{data}/fi/dev.conllu.xz"
    test: "{data}/fi/test.conllu.xz"
    tables: "{data}/fi/tables.tsv.xz"
    text: "{data}/fi/text.txt.xz"
  lv:
    name: Latvian
    train: "{data}/lv/train.conllu.xz"
    dev: "{data}/lv/dev.conllu.xz"
    test: "{data}/lv/test.conllu.xz"
    tables: "{data}/lv/tables.tsv.xz"
    text: "{data}/lv/text.txt.xz"
  pl:
    name: Polish
    train: "{data}/pl/train.conllu.xz"
    dev: "{data}/pl/dev.conllu.xz"
    test: "{data}/pl/test.conllu.xz"
    tables: "{data}/pl/tables.tsv.xz"
    text: "{data}/pl/text.txt.xz"
  ro:
    name: Romanian
    train: "{data}/ro/train.conllu.xz"
    dev: "{data}/ro/dev.conllu.xz"
    test: "{data}/ro/test.conllu.xz"
    tables: "{data}/ro/tables.tsv.xz"
    text: "{data}/ro/text.txt.xz"
  ru:
    name: Russian
    train: "{data}/ru/train.conllu.xz"
    dev: "{data}/ru/dev.conllu.xz"
    test: "{data}/ru/test.conllu.xz"
    tables: "{data}/ru/tables.tsv.xz"
    text: "{data}/ru/text.txt.xz"
  sv:
    name: Swedish
    train: "{data}/sv/train.conllu.xz"
    dev: "{data}/sv/dev.conllu.xz"
    test: "{data}/sv/test.conllu.xz"
    tables: "{data}/sv/tables.tsv.xz"
    text: "{data}/sv/text.txt.xz"
  tr:
    name: Turkish
    train: "{data}/tr/train.conllu.xz"
    dev: "{data}/tr/dev.conllu.xz"
    test: "{data}/tr/test.conllu.xz"
    tables: "{data}/tr/tables.tsv.xz"
    text: "{data}/tr/text.txt.xz"
