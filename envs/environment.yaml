# The jobs' environment under --software-deployment-method conda. Snakemake copies this file, so it
# cannot refer to requirements.txt; a test keeps the versions equal.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - click==8.5.1
      - filelock==4.7.0
      - jinja2==3.1.6
      - jsonschema==4.26.0
      - lightgbm==4.7.0
      - lxml==6.2.1
      - matplotlib==3.11.2
      - msgspec==0.23.0
      - numpy==2.4.6
      - platformdirs==4.16.0
      - python-calamine==0.12.0
      - python-crfsuite==0.9.12
      - pyyaml==6.0.5
      - regex==2026.12.32
      - requests==2.34.2
      - sacremoses==0.2.0
      - safetensors==0.8.0
      - scipy==1.17.1
      - sentence-splitter==1.4
      - threadpoolctl==3.8.0
      - torch==2.13.0
      - tqdm==4.70.2
      - urllib3==2.8.1
      - wikiextractor==3.1.0
      - xlsxwriter==3.3.8
      - xopen==2.1.0
