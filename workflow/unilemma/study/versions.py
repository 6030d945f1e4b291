"""The versions of the code around the systems, which have their own in the registry.

Raise one when its results change. Records made before then stay valid and count as outdated.
"""

SAMPLING = 1  # reading treebanks and tables, Moses tokens, and the choice of examples
LEMMATIZER = 1  # the learned tokenizer, and what `unilemma train` and `lemmatize` add to a system
SCORING = 1
ANALYSIS = 2  # of a language's data
SYNTHETIC = 1  # of the invented language; another one is other data, so no record carries over
