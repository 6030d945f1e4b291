# Other lemmatizers as outside systems of a study. In the repository's folder:
#
#   python -m venv benchmarks/work/peers
#   benchmarks/work/peers/bin/pip install --requirement benchmarks/peers/requirements.txt
#   unilemma study wide --cores 2 --configfile benchmarks/peers/{systems,wide}.yaml
#
# Raise a `version` when you change that system's script or package.
systems:
  udpipe:
    train: >-
      benchmarks/work/peers/bin/python benchmarks/peers/with_udpipe.py
      train {model} {train} {validation} 20 {tables} {seed}
    predict: benchmarks/work/peers/bin/python benchmarks/peers/with_udpipe.py predict {model}
    version: 1
  spacy:
    train: >-
      benchmarks/work/peers/bin/python benchmarks/peers/with_spacy.py
      train {model} {train} {validation} 10 {tables} {seed}
    predict: benchmarks/work/peers/bin/python benchmarks/peers/with_spacy.py predict {model}
    version: 1
  stanza:
    train: >-
      benchmarks/work/peers/bin/python benchmarks/peers/with_stanza.py
      train {model} {train} {validation} 15 {tables} {seed}
    predict: benchmarks/work/peers/bin/python benchmarks/peers/with_stanza.py predict {model}
    version: 1
  simplemma:
    train: "true" # it has its own dictionaries
    predict: benchmarks/work/peers/bin/python benchmarks/peers/with_simplemma.py predict {language}
    version: 1
