"""Which jobs a config asks for, and which a change makes new."""

import dataclasses
import lzma
import re
import shutil
from pathlib import Path

import pytest
import yaml

from planning import outputs, packaged, plan_of
from support import ROOT, small_study
from unilemma import systems
from unilemma.core.errors import InputError
from unilemma.core.files import file_hash
from unilemma.study.checking import checked_config
from unilemma.study.installed import snakemake_command

DEFAULTS = yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))
RUNS = [{"systems": ["baseline", "hmam", "lematus0"], "conditions": ["types1k", "types1k+um1k"]}]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_default_is_the_papers_study():
    plan = plan_of({})
    # Ten languages with 19 networks each, and five of them with 15 more.
    assert len(outputs(plan, "networks")) == 10 * 19 + 5 * 15
    assert len(outputs(plan, "downloads")) == 54
    assert {cell.condition for cell in plan.cells if cell.system == "lemming"} == {"tokens1k"}


@pytest.mark.parametrize(
    ("study", "downloads"), [("demo", 0), ("reference", 0), ("quick", 5), ("wide", 77)]
)
def test_what_each_study_downloads(study, downloads):
    assert len(outputs(plan_of(packaged(study)), "downloads")) == downloads


def test_every_file_of_the_wide_study_is_pinned():
    config = checked_config(packaged("wide"))
    files = [
        f for code in config.languages for fs in config.sources[code].files.values() for f in fs
    ]
    assert all(re.search(r"/[0-9a-f]{40}/.*#sha256=[0-9a-f]{64}", file) for file in files)
    assert len(config.cells()) == 23 * 5


@pytest.mark.parametrize(("study", "added"), [("reference", 4 * 10), ("wide", 2 * 23)])
def test_the_peers_join_a_study(study, added):
    config = packaged(study)
    before = plan_of(config).runs
    for name in ("systems", study):
        config |= yaml.safe_load((ROOT / f"benchmarks/peers/{name}.yaml").read_text())
    after = plan_of(config).runs
    assert len(after) == len(before) + added and all(after[c] == run for c, run in before.items())


@pytest.fixture
def study(data, tmp_path):
    return small_study(
        {role: shutil.copy(path, tmp_path) for role, path in data.items()}, runs=RUNS
    )


def models(config):
    return outputs(plan_of(config), "models", "networks")


def records(config):
    return {run.output.path for run in plan_of(config).runs.values()}


def retrained(before, config):
    return sorted(Path(path).stem for path in models(config) - before)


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
    before, everything = models(study), retrained(set(), study)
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
    before, scored, everything = (
        models(study),
        records(study),
        retrained(set(), study),
    )
    with open(study["sources"]["qaa"][role], "ab") as file:  # noqa: PTH123
        file.write(b"\n")
    assert retrained(before, study) == [name for name in everything if re.fullmatch(expected, name)]
    assert scored.isdisjoint(records(study))


def test_a_new_version_retrains_its_system(study, monkeypatch):
    before = models(study)
    monkeypatch.setitem(systems.SYSTEMS, "hmam", systems.SYSTEMS["hmam"]._replace(version=99))
    assert retrained(before, study) == ["hmam.types1k+um1k.1", "hmam.types1k.1"]


def test_more_languages_seeds_or_conditions_keep_every_record(study):
    more = {
        "languages": ["qaa", "qab"],
        "sources": dict.fromkeys(["qaa", "qab"], study["sources"]["qaa"]),
        "seeds": [2, 1],
        "runs": [*RUNS, {"systems": ["lematus5"], "conditions": ["um2kx2"]}],
    }
    assert records(study) < records({**study, **more})


def test_values_that_the_command_line_leaves_as_text_are_read():
    given = {
        "study": 2027,
        "seeds": ["1", "2"],
        "error_samples": "false",
        "redo_outdated": "true",
        "settings": {"lematus": {"dropout": "0.3", "epsilon": "1e-5", "patience": "20"}},
        "systems": {"plain": {"base": "ranker", "context": "false"}},
        "more_runs": [{"systems": ["plain"], "conditions": ["types1k"]}],
        "downloads": {"retries": "0"},
    }
    config = checked_config(given)
    assert (config.study, config.seeds, config.downloads.retries) == ("2027", [1, 2], 0)
    assert config.error_samples is False and config.redo_outdated is True
    assert config.systems["lematus0"].changes == {"dropout": 0.3, "epsilon": 1e-5}
    assert config.systems["plain"].entry.settings.context is False


def test_a_variant_builds_on_its_base_and_the_studys_settings(study):
    sweep = {
        "settings": {"lematus": {"patience": 3, "dropout": 0.1}},
        "systems": {"drop3": {"base": "lematus0", "dropout": 0.3}},
        "more_runs": [{"systems": ["drop3"], "conditions": ["types1k"]}],
    }
    settings = checked_config(study | sweep).systems["drop3"].entry.settings
    assert (settings.context_width, settings.patience, settings.dropout) == (0, 3, 0.3)
    before = models(study | sweep)
    sweep["systems"]["drop3"]["dropout"] = 0.4
    assert retrained(before, study | sweep) == ["drop3.types1k.1"]


def test_seeds_share_the_first_labels_but_not_random_ones(study):
    runs = [{"systems": ["baseline"], "conditions": ["types50", "random_types50"]}]
    examples = outputs(plan_of(study | {"runs": runs, "seeds": [1, 2]}), "examples")
    names = [Path(path).name.split(".")[0] for path in examples]
    assert (names.count("types50"), names.count("random_types50")) == (1, 2)


def test_a_source_with_a_checksum_is_known_by_it(study, tmp_path):
    sources = study["sources"]["qaa"]
    checksum, copy = f"#sha256={file_hash(sources['train'])}", tmp_path / "copies/any name.xz"
    copy.parent.mkdir()
    copy.write_bytes(lzma.compress(Path(sources["train"]).read_bytes()))
    expected = records(study)
    for place in (copy, "gone.conllu", "http://127.0.0.1:9/train"):
        sources["train"] = f"{place}{checksum}"
        assert records(study) == expected
    assert len(outputs(plan_of(study), "downloads")) == 1
    study["downloads"] = {"copies": "copies"}
    assert records(study) == expected and not outputs(plan_of(study), "downloads")
    sources["train"] += "&sentences=1-9"
    assert records(study).isdisjoint(expected)
    sources["train"] = f"{copy}#sha256={'0' * 64}"
    with pytest.raises(InputError, match="checksum is not the one in the config"):
        plan_of(study)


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
        ("runs: [{systems: [hmam], conditions: [types1k], languages: [lit]}]", "language 'lit'"),
        (
            "{languages: [lv], runs: [{systems: [hmam], conditions: [types1k], languages: [et]}]}",
            "none of et is in the study's `languages`",
        ),
        ("settings: {lematus: {dropout: 1}}", "settings.lematus.dropout: 1 is out of range"),
        ("settings: {hmam: {patience: 2.5}}", "settings.hmam.patience: 2.5 is out of range"),
        ("settings: {lematus: {context_width: 5}}", "change it in a variant"),
        ("systems: {hmam: {base: hmam}}", "a built-in system has this name"),
        ("systems: {mine: {base: hmm}}", "systems.mine: Unknown system 'hmm'"),
        ("systems: {mine: {base: hmam, dropout: 0.1}}", "systems.mine: unknown key 'dropout'"),
        ("systems: {mine: {train: a}}", "needs `base`, or `class`, or `train` and `predict`"),
        ("systems: {mine: {train: a, predict: b, epochs: 2}}", "unknown key 'epochs'"),
        ("systems: {a.b: {base: hmam}}", "does not match"),
        ("redo_outdated: [rankr]", "did you mean 'ranker'"),
        ("sources: {lv: {train: ., test: c}}", "it is a folder"),
        ("languages: [ranker]", "the name of a target"),
        ("downloads: {copies: nowhere}", "nowhere is not a folder"),
        ("sources: {lv: {train: 'a#sentences=5-1', test: c}}", "a range of sentences"),
        ("sources: {lv: {text: a.txt}}", "sources.lv: 'train' is a required"),
        ("sources: {lv: {train: a, dev: b, test: c}}", "needs tables and text"),
        ("sources: {lv: {train: a, dev: b, test: c, encoding: utf-9}}", "unknown encoding"),
    ],
)
def test_a_wrong_config_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        plan_of(yaml.safe_load(text))


def test_profiles_are_resolved_or_refused():
    for name in ("slurm", "profiles/slurm", "workflow/profiles/slurm"):
        assert str(ROOT / "profiles/slurm") in snakemake_command(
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


def test_the_manuals_configs_are_valid():
    manual = (ROOT / "docs/configuration.md").read_text("utf-8")
    first, *others = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL))
    assert len(plan_of(first).cells) == 3 * (3 + 4) and len(others) == 3
    for change in others:
        checked_config(first | change | {"systems": first["systems"] | change.get("systems", {})})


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
