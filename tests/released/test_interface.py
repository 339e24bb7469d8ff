"""A program written against a release keeps working. Additions are free, and new fields come last."""

import pytest
from released import survey

pytestmark = pytest.mark.parametrize("release", survey.RELEASES, ids=lambda path: path.name)

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# Defaults that were changed on purpose. CHANGELOG.md has the upgrade step for each.
_NEW_DEFAULTS = {("gesture.Recognizer.watch", "raised"): "True"}


def released(release, part):
    return survey.recorded(release, "interface")[part]


def test_every_public_name_is_still_public(release):
    exported = {f"{module.__name__}.{name}" for module in survey.MODULES for name in module.__all__}
    modules = {module.__name__ for module in survey.MODULES}
    for name in released(release, "names"):
        survey.named(name)
        assert name in exported or name.rpartition(".")[0] not in modules


def test_every_call_still_means_the_same(release):
    for name, then in released(release, "parameters").items():
        now = survey.parameters(survey.named(name))
        by_position = [each for each, (kind, _) in then.items() if kind in _POSITIONAL]
        assert [each for each in now if now[each][0] in _POSITIONAL][: len(by_position)] == by_position, name
        for each, (kind, default) in then.items():
            assert each in now, f"{name} has lost {each}"
            assert now[each][0] in (kind, "POSITIONAL_OR_KEYWORD"), f"{name}: {each}"
            default = _NEW_DEFAULTS.get((name, each), default)
            assert default in (None, now[each][1]), f"{name}: the default of {each}"
        required = {each for each, (kind, default) in now.items() if default is None and "VAR" not in kind}
        assert required <= then.keys(), name


def test_results_keep_their_fields(release):
    for name, then in released(release, "fields").items():
        cls = survey.named(name)
        now = survey.fields(cls)
        # A program may unpack a tuple, so a tuple can't grow.
        assert (now if issubclass(cls, tuple) else now[: len(then)]) == then, name


def test_errors_are_still_caught_by_their_bases(release):
    for name, bases in released(release, "bases").items():
        assert set(bases) <= {base.__name__ for base in survey.named(name).__mro__}, name


def test_fitted_estimators_keep_their_attributes(release):
    for name, attributes in released(release, "fitted").items():
        model = survey.fitted(name)
        assert [each for each in attributes if not hasattr(model, each)] == [], name


def test_every_command_line_is_still_understood(release):
    commands = survey.commands()
    for command, options in released(release, "commands").items():
        required = {name for name, option in commands[command].items() if option["required"]}
        assert required <= {name for name, option in options.items() if option["required"]}, command
        for name, then in options.items():
            assert name in commands[command], f"gesture {command} has lost {name}"
            now = commands[command][name]
            assert now["values"] == then["values"], f"{command} {name}"
            assert then["default"] in (None, now["default"]), f"{command} {name}"
            assert not now["choices"] or set(then["choices"]) <= set(now["choices"]), f"{command} {name}"


def test_records_keep_their_fields_and_columns_in_order(release, tmp_path):
    now = survey.records(release, tmp_path)
    for name, then in released(release, "records").items():
        assert now[name][: len(then)] == then, name


def test_exit_codes(release, tmp_path):
    (tmp_path / "damaged.png").write_bytes(b"no picture")
    paths = [release / "plain.png", tmp_path / "damaged.png", tmp_path / "missing.png"]
    codes = [survey.run("classify", path, "--model", release / "digits.npz")[0] for path in paths]
    assert codes == [0, 1, 2]
