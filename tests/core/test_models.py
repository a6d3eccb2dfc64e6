import logging

import pytest
from huggingface_hub import constants

from podfacts.core.errors import ModelRefusedError, PodfactsError
from podfacts.core.models import choose, converted, fetch, model_version


@pytest.fixture
def hub(httpserver, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "ENDPOINT", httpserver.url_for("").rstrip("/"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return lambda status: httpserver.expect_request("/api/models/a/b/revision/main").respond_with_data("", status)


@pytest.mark.parametrize(("status", "refused"), [(401, True), (403, True), (404, True), (400, False)])
def test_only_a_refusal_by_the_hub_counts_as_one(hub, status, refused):
    hub(status)
    with pytest.raises(PodfactsError, match="a/b") as raised:
        fetch("a/b")
    assert isinstance(raised.value, ModelRefusedError) == refused
    assert "\n" not in str(raised.value)


def test_a_missing_folder_is_not_taken_for_a_hub_id(tmp_path):
    with pytest.raises(PodfactsError, match="neither a path"):
        fetch(str(tmp_path / "missing"))


def refusing(*refused):
    def obtain(model):
        if model in refused:
            raise ModelRefusedError(model)

    return obtain


def test_auto_takes_the_first_model_that_can_be_had_says_why_and_keeps_it(archive, caplog):
    with caplog.at_level(logging.INFO):
        assert choose(archive, "role", "auto", lambda: ["best", "next"], refusing("best"), "Get a token.") == "next"
    assert caplog.messages == ["Using next for role: the hub refused best. Get a token."]
    assert choose(archive, "role", "auto", lambda: ["best", "next"], refusing()) == "next"


def test_a_timeout_chooses_nothing(archive):
    def timing_out(model):
        raise PodfactsError("timed out")

    with pytest.raises(PodfactsError, match="timed out"):
        choose(archive, "role", "auto", lambda: ["best", "next"], timing_out)
    assert choose(archive, "role", "auto", lambda: ["best", "next"], refusing()) == "best"


def test_a_named_model_is_never_replaced(archive):
    assert choose(archive, "role", "mine", lambda: ["best"], refusing("mine")) == "mine"


def test_an_interrupted_conversion_is_done_again_and_a_finished_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("PODFACTS_CACHE", str(tmp_path))

    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        converted("a/b", "kind", interrupted)
    folder = converted("a/b", "kind", lambda folder: (folder / "whole").touch())
    assert converted("a/b", "kind", interrupted) == folder
    assert [file.name for file in folder.iterdir()] == ["whole"]


def test_a_model_folder_changes_version_with_its_files(tmp_path):
    (tmp_path / "weights").write_text("1")
    before = model_version(str(tmp_path))
    (tmp_path / "weights").write_text("22")
    assert model_version(str(tmp_path)) != before
