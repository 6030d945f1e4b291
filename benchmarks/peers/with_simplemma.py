"""simplemma, which has dictionaries and is not trained. Its MODEL is a language's code."""

import peer
import simplemma


def lemmatize(language, sentences):
    return ([simplemma.lemmatize(form, language) for form in forms] for forms in sentences)


peer.main(None, lemmatize)
