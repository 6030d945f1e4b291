"""Which jobs a config asks for, and which a change makes new."""

import dataclasses
import re
import shutil
from collections import Counter

import pytest
import yaml

from support import ROOT, small_study
from unilemma import systems
from unilemma.core.errors import InputError
from unilemma.study.config import checked_config
from unilemma.study.installed import snakemake_command
from unilemma.study.plan import Plan

DEFAULTS = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
RUNS = [{"systems": ["baseline", "hmam", "lematus0"], "conditions": ["types1k", "types1k+um1k"]}]


def plan_of(overrides):
    merged = {**DEFAULTS, **overrides}
    return Plan(
        checked_config(
            {**merged, "sources": DEFAULTS["sources"]},
            overrides,
            ROOT / "workflow/schemas/config.schema.yaml",
        )
    )


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_default_is_the_papers_study():
    plan = plan_of({})
    rules = Counter(job.rule for job in plan.jobs.values())
    # Ten languages with 17 networks each, and five of them with 15 more.
    assert (rules["train_network"], rules["download"]) == (10 * 17 + 5 * 15, 54)
    assert {cell.condition for cell in plan.cells if cell.system == "lemming"} == {"tokens1k"}


@pytest.mark.parametrize(("study", "downloads"), [("demo", 0), ("reference", 0), ("quick", 5)])
def test_what_each_study_downloads(study, downloads):
    plan = plan_of(yaml.safe_load((ROOT / f"workflow/studies/{study}.yaml").read_text("utf-8")))
    assert sum(job.rule == "download" for job in plan.jobs.values()) == downloads


@pytest.fixture
def study(data, tmp_path):
    return small_study(
        {role: shutil.copy(path, tmp_path) for role, path in data.items()}, runs=RUNS
    )


def outputs(config, *rules):
    return {path for path, job in plan_of(config).jobs.items() if job.rule in rules}


def retrained(before, config):
    return sorted(
        path.split("/")[-1].rsplit(".", 1)[0]
        for path in outputs(config, "train", "train_network") - before
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"settings": {"hmam": {"patience": 3}}}, r"hmam\..*"),
        ({"settings": {"hmam": {"patience": 10}}}, ""),
        ({"validation_words": 50}, r"(hmam|lematus0)\..*"),
        ({"unseen_from": ["types1k"]}, ""),
        ({"skip_hyphenated_lemmas": False}, ".*"),
        ({"description": "x", "error_samples": False}, ""),
    ],
)
def test_a_setting_retrains_exactly_what_it_affects(study, change, expected):
    before, everything = outputs(study, "train", "train_network"), retrained(set(), study)
    assert retrained(before, {**study, **change}) == [
        n for n in everything if re.fullmatch(expected, n)
    ]


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("train", ".*"),
        ("tables", r".*um1k.*"),
        ("text", r".*um1k.*"),
        ("dev", r"(hmam|lematus0)\..*"),
        ("test", ""),
    ],
)
def test_an_input_retrains_exactly_what_it_affects(study, role, expected):
    before, records, everything = (
        outputs(study, "train", "train_network"),
        outputs(study, "score"),
        retrained(set(), study),
    )
    with open(study["sources"]["qaa"][role], "ab") as file:  # noqa: PTH123
        file.write(b"\n")
    assert retrained(before, study) == [name for name in everything if re.fullmatch(expected, name)]
    assert records.isdisjoint(outputs(study, "score"))


def test_a_new_version_retrains_its_system(study, monkeypatch):
    before = outputs(study, "train", "train_network")
    monkeypatch.setitem(systems.SYSTEMS, "hmam", systems.SYSTEMS["hmam"]._replace(version=99))
    assert retrained(before, study) == ["hmam.types1k+um1k.1", "hmam.types1k.1"]


def test_more_languages_seeds_or_conditions_keep_every_record(study):
    more = {
        "languages": ["qaa", "qab"],
        "sources": dict.fromkeys(["qaa", "qab"], study["sources"]["qaa"]),
        "seeds": [2, 1],
        "runs": [*RUNS, {"systems": ["lematus5"], "conditions": ["um2kx2"]}],
    }
    assert outputs(study, "score") < outputs({**study, **more}, "score")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("langauges: [lv]", "unknown key 'langauges'; did you mean 'languages'"),
        ("languages: [no]", 'write it as "no"'),
        ("languages: [lt]", "unknown source 'lt'"),
        ("seeds: 1", "seeds: 1 is not of type 'array'"),
        ("settings: {lematus: {patiense: 3}}", "settings.lematus: unknown key 'patiense'"),
        ("settings: {lematus: {batch_size: 0}}", "out of range"),
        ("runs: [{systems: [lemmatus0], conditions: [types1k]}]", "Unknown system 'lemmatus0'"),
        ("runs: [{systems: [hmam], conditions: [type1k]}]", "Unknown condition"),
        ("runs: [{systems: [hmam], conditions: [types1k+all]}]", "none of its systems"),
        ("sources: {lv: {text: a.txt}}", "sources.lv: 'train' is a required"),
        ("sources: {lv: {train: a, dev: b, test: c}}", "needs tables and text"),
        ("sources: {lv: {train: a, dev: b, test: c, encoding: utf-9}}", "unknown encoding"),
    ],
)
def test_a_wrong_config_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        plan_of(yaml.safe_load(text))


def test_profiles_are_resolved_or_refused():
    for name in ("slurm", "workflow/profiles/slurm"):
        assert str(ROOT / "workflow/profiles/slurm") in snakemake_command(
            "demo", [f"--workflow-profile={name}"]
        )
    with pytest.raises(InputError, match="default, gpu, slurm"):
        snakemake_command("demo", ["--workflow-profile", "slrum"])
    with pytest.raises(InputError, match="demo, quick, reference"):
        snakemake_command("dmeo", [])


def test_the_conda_environment_has_the_pinned_versions():
    pinned = set((ROOT / "envs/requirements.txt").read_text().split())
    assert (
        set(yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"][-1]["pip"])
        <= pinned
    )


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs/systems.md").read_text("utf-8") + (
        ROOT / "docs/configuration.md"
    ).read_text("utf-8")
    names = {
        field.name
        for entry in systems.SYSTEMS.values()
        for field in dataclasses.fields(entry.settings)
    }
    assert [
        name
        for name in {*DEFAULTS, *names} - {"context_width", "context"}
        if f"`{name}`" not in manual
    ] == []
