"""Fetching the networks, through the real pip, from a folder that stands in for the index."""

import hashlib
import os
import zipfile

import numpy as np
import pytest
from servers.web import Hook, self_signed

from gesture import ModelError, Recognizer
from gesture.hands.colour import download, landmarks, palms
from gesture.hands.colour.network import Network
from gesture.render.scenes import render_frame

CONTENTS = {download.PALM_NETWORK: b"palm", download.LANDMARK_NETWORK: b"landmarks"}


@pytest.fixture
def index(tmp_path, monkeypatch):
    """An empty index, an empty cache, and the hashes of `CONTENTS`."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.delenv(download.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(download, "user_cache_path", lambda *_, **__: tmp_path / "my cache")
    monkeypatch.setattr(download, "SHA256", {k: hashlib.sha256(v).hexdigest() for k, v in CONTENTS.items()})
    return folder


def publish(index, contents):
    info = "mediapipe-0.10.21.dist-info"
    with zipfile.ZipFile(index / "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl", "w") as wheel:
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\n")
        for name, content in contents.items():
            wheel.writestr(f"mediapipe/modules/some/{name}", content)


def stored():
    return {file.name: file.read_bytes() for file in download.networks_folder().glob("*")}


def test_the_cache_is_filled_once_with_progress(index):
    publish(index, CONTENTS)
    shares = []
    assert not download.networks_ready()
    download.ensure_networks(shares.append)
    assert shares[-1] == 1
    assert stored() == CONTENTS
    next(index.iterdir()).unlink()
    assert download.network_path(download.PALM_NETWORK).read_bytes() == b"palm"


@pytest.mark.parametrize("where", ["variables", "file"])
def test_settings_that_guard_installs_do_not_stop_the_download(index, tmp_path, monkeypatch, where):
    publish(index, CONTENTS)
    (pins := tmp_path / "pins.txt").write_text("mediapipe==0.10.30\n")
    settings = {"constraint": pins, "requirement": pins, "require_hashes": 1, "no_binary": ":all:"}
    if where == "file":
        (tmp_path / "pip.conf").write_text(
            "[download]\n" + "".join(f"{k}={v}\n" for k, v in settings.items())
        )
        settings = {"config_file": tmp_path / "pip.conf"}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name.upper()}", str(value))
    download.ensure_networks()
    assert stored() == CONTENTS


def test_a_failure_of_another_kind_is_not_blamed_on_the_network(index):
    publish(index, CONTENTS)
    next(index.iterdir()).write_bytes(b"cut sh")
    with pytest.raises(ModelError, match=r"pip said: .*is invalid") as failure:
        download.ensure_networks()
    assert "offline" not in str(failure.value)


@pytest.mark.slow
def test_an_index_that_is_not_trusted_is_named(index, tmp_path, monkeypatch):
    with Hook(self_signed(tmp_path)) as server:
        monkeypatch.setenv("PIP_NO_INDEX", "0")
        monkeypatch.setenv("PIP_INDEX_URL", server.url)
        monkeypatch.delenv("PIP_EXTRA_INDEX_URL", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(ModelError, match="doesn't trust the certificate"):
            download.ensure_networks()


def test_a_damaged_cache_is_mended(index, capsys):
    publish(index, CONTENTS)
    download.networks_folder().mkdir(parents=True)
    for name in CONTENTS:
        (download.networks_folder() / name).write_bytes(b"cut sh")
    assert download.network_path(download.LANDMARK_NETWORK).read_bytes() == b"landmarks"
    output = capsys.readouterr()
    assert (output.out, "Downloading" in output.err) == ("", True)


def test_a_file_with_another_hash_is_not_kept(index):
    publish(index, CONTENTS | {download.PALM_NETWORK: b"something else"})
    with pytest.raises(ModelError, match="SHA-256"):
        download.ensure_networks()
    assert stored() == {}


def test_offline_says_what_to_put_where_tries_once_and_spares_depth(index, monkeypatch):
    monkeypatch.setattr(palms, "_network", Network(download.PALM_NETWORK, 192, 2, 0))
    monkeypatch.setattr(landmarks, "_network", Network(download.LANDMARK_NETWORK, 224, 4, 0))
    recognizer = Recognizer.load()
    photo = np.random.default_rng(0).integers(0, 255, (120, 160, 3), np.uint8)
    first = recognizer.predict(photo, kind="colour")
    assert first.status == "error"
    assert all(part in first.message for part in (*CONTENTS, str(download.networks_folder()), "offline"))
    monkeypatch.setattr(download, "_fill", lambda *_: pytest.fail("tried again at once"))
    assert recognizer.predict(photo, kind="colour") == first
    assert recognizer.predict(render_frame("2", np.random.default_rng(0))).status != "error"


def test_a_chosen_folder_is_read_and_never_written(index, tmp_path, monkeypatch):
    publish(index, CONTENTS)
    chosen = tmp_path / "网络"
    chosen.mkdir()
    monkeypatch.setenv(download.FOLDER_VARIABLE, str(chosen))
    with pytest.raises(ModelError, match="is missing"):
        download.ensure_networks()
    assert stored() == {}
    for name in CONTENTS:
        (chosen / name).write_bytes(b"palm")
    with pytest.raises(ModelError, match=f"{download.LANDMARK_NETWORK} is damaged"):
        download.ensure_networks()
    (chosen / download.LANDMARK_NETWORK).write_bytes(b"landmarks")
    assert download.ensure_networks() == chosen
