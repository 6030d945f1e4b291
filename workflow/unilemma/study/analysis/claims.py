"""The paper's claims, each as the comparisons that it rests on."""

from enum import Enum, auto
from typing import NamedTuple

from unilemma.study.analysis.measure import Contrast, Measure, gain
from unilemma.study.analysis.names import AUGMENTED, label
from unilemma.study.outline import Outline


class Expected(Enum):
    GAIN = auto()
    GAIN_IN_EVERY_LANGUAGE = auto()
    NO_GAIN = auto()
    NO_DIFFERENCE = auto()


class Comparison(NamedTuple):
    label: str
    better: Measure
    worse: Measure
    development: bool = False  # over the development languages only
    beyond_all_words: bool = False  # the gain on this subset, less the gain on all words
    stated_gain: float | None = None  # a figure that only the paper's text gives
    stated_p: str = ""  # the result of a test that the paper's text reports
    stated_split: str = "dev"  # where that test was made

    def contrast(self, split: str) -> Contrast:
        better, worse = self.better._replace(split=split), self.worse._replace(split=split)
        if not self.beyond_all_words:
            return gain(better, worse)
        on_all = gain(worse._replace(subset="all"), better._replace(subset="all"))
        return {**gain(better, worse), **on_all}


class Claim(NamedTuple):
    statement: str
    comparisons: tuple[Comparison, ...]
    expected: Expected = Expected.GAIN
    main: bool = False  # made in the paper's abstract or conclusion
    presupposes: "Claim | None" = None


_LEARNERS = "baseline", "hmam", "lematus0", "lematus20"
_UM5K = Measure("lematus20", "um5k", "unseen")


def _systems(better: str, worse: str, condition: str, words: str) -> Comparison:
    name = f"{label(better)} over {label(worse)}, {words}".replace("Lematus ", "")
    return Comparison(name, Measure(better, condition), Measure(worse, condition))


def _augmented(better: str, worse: str, thousands: int) -> Comparison:
    words = f"1k types + {thousands}k table forms"
    return _systems(better, worse, f"types1k+um{thousands}k", words)


def _conditions(better: str, worse: str, development: bool = False) -> tuple[Comparison, ...]:
    return tuple(
        Comparison(label(s), Measure(s, better), Measure(s, worse), development) for s in _LEARNERS
    )


def _at_10k_tokens(subset: str) -> tuple[Comparison, ...]:
    return tuple(
        Comparison(
            f"Lematus 20-ch on {subset} {level}s",
            Measure("lematus20", "tokens10k+um10k", subset, level=level),
            Measure("lematus20", "tokens10k", subset, level=level),
            stated_p="< 0.001",
        )
        for level in ("token", "type")
    )


CONTEXT_HELPS = Claim(
    "Context helps once 10k table forms are added",
    (_augmented("lematus20", "lematus0", 10)._replace(stated_p="< 0.001", stated_split="test"),),
    main=True,
)
CLAIMS = (
    CONTEXT_HELPS,
    Claim(
        "Context helps most on unseen words",
        (
            Comparison(
                "Unseen words' gain, less all words'",
                Measure("lematus20", AUGMENTED, "unseen"),
                Measure("lematus0", AUGMENTED, "unseen"),
                beyond_all_words=True,
            ),
        ),
        main=True,
        presupposes=CONTEXT_HELPS,
    ),
    Claim(
        "Context helps from 1k table forms on",
        tuple(_augmented("lematus20", "lematus0", size) for size in (1, 5)),
    ),
    Claim(
        "With table forms, Lematus 20-ch beats HMAM",
        tuple(_augmented("lematus20", "hmam", size) for size in (1, 5, 10)),
    ),
    Claim(
        "Context helps with 5k table forms and no labels",
        (
            Comparison(
                "20-ch over 0-ch, unseen words (Figure 1)",
                _UM5K,
                _UM5K._replace(system="lematus0"),
                development=True,
                stated_gain=1.6,
                stated_p="< 0.001",
            ),
        ),
    ),
    Claim(
        "Context does not help with 1k labels alone",
        (
            _systems("lematus20", "lematus0", "tokens1k", "1k tokens")._replace(development=True),
            _systems("lematus20", "lematus0", "types1k", "1k types"),
        ),
        Expected.NO_GAIN,
    ),
    Claim(
        "More contexts for each table form do not help",
        tuple(
            Comparison(
                f"20-ch, {contexts} contexts over 1, unseen words",
                _UM5K._replace(condition=f"um5kx{contexts}"),
                _UM5K,
                development=True,
                stated_p="not significant",
            )
            for contexts in (2, 3, 5)
        ),
        Expected.NO_GAIN,
    ),
    Claim(
        "1k labelled types beat 1k labelled tokens",
        _conditions("types1k", "tokens1k", development=True),
        main=True,
    ),
    Claim(
        "1k labelled types beat 5k table forms",
        (
            Comparison(
                "Lematus 20-ch on unseen words",
                _UM5K._replace(condition="types1k"),
                _UM5K,
                development=True,
            ),
        ),
    ),
    Claim(
        "Adding 10k table forms to 1k types helps",
        _conditions(AUGMENTED, "types1k"),
        main=True,
    ),
    Claim(
        "Table forms help in every language",
        tuple(
            Comparison(
                f"Lematus 20-ch with {words}",
                Measure("lematus20", f"{labels}+um10k"),
                Measure("lematus20", labels),
            )
            for labels, words in {"tokens10k": "10k tokens", "types1k": "1k types"}.items()
        ),
        Expected.GAIN_IN_EVERY_LANGUAGE,
        main=True,
    ),
    Claim("10k table forms help more than 1k", _conditions(AUGMENTED, "types1k+um1k")),
    Claim(
        "Table forms help more than auto-encoding them",
        tuple(
            Comparison(label(s), Measure(s, AUGMENTED), Measure("autoencode", AUGMENTED))
            for s in _LEARNERS[1:]
        ),
    ),
    Claim("Table forms still help with 10k labelled tokens", _at_10k_tokens("all"), main=True),
    Claim("Unseen words also gain with 10k labelled tokens", _at_10k_tokens("unseen")),
    Claim(
        "On 1k tokens, HMAM beats Lemming",
        (_systems("hmam", "lemming", "tokens1k", "1k tokens")._replace(development=True),),
    ),
    Claim(
        "Without table forms, HMAM beats Lematus 0-ch",
        (_systems("hmam", "lematus0", "types1k", "1k types"),),
    ),
    Claim(
        "With table forms, HMAM and Lematus 0-ch are level",
        (_augmented("lematus0", "hmam", 10)._replace(stated_p="0.07", stated_split="test"),),
        Expected.NO_DIFFERENCE,
    ),
)


def planned_languages(outline: Outline, comparison: Comparison) -> list[str]:
    languages = outline.development if comparison.development else outline.languages
    planned = set(outline.planned)
    return [
        code
        for code in languages
        if all((code, *measure[:2]) in planned for measure in comparison.contrast("dev"))
    ]


def planned_claims(outline: Outline) -> list[Claim]:
    """The claims that the study can test, with only the comparisons that it plans."""
    claims = []
    for claim in CLAIMS:
        needed = 2 if claim.expected is Expected.GAIN_IN_EVERY_LANGUAGE else 1
        parts = [c for c in claim.comparisons if len(planned_languages(outline, c)) >= needed]
        claims += [claim._replace(comparisons=tuple(parts))] if parts else []
    return claims
