import bz2
import gzip
import lzma
import random
import re
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import svm

CLEAN = "+1 1:0.5 3:-2e-1\n-1\n2.5 2:.25 4:7\n"
X, Y = [[0.5, 0, -0.2, 0], [0, 0, 0, 0], [0, 0.25, 0, 7]], [1, -1, 2.5]


@pytest.fixture
def read(tmp_path):
    def read(content, name="samples", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return svm.read_libsvm(str(tmp_path / name), **options)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean", CLEAN),
        ("windows", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("old-mac", CLEAN.replace("\n", "\r")),
        ("tabs", CLEAN.replace(" ", " \t").rstrip()),
        ("svmlight", b"# caf\xe9\n\n" + CLEAN.replace("+1", "1 qid:3").replace("\n", " # 9:9\n").encode()),
        ("a.bz2", bz2.compress(CLEAN.encode())),
        ("a.GZ", gzip.compress(CLEAN.encode())),
        ("a.xz", lzma.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_as_people_save_it(read, name, content):
    features, labels = read(content, name)
    assert_array_equal(features, X)
    assert_array_equal(labels, Y)


def test_heart_scale(data):
    features, labels = svm.read_libsvm(data / "tables" / "heart_scale")
    expected, expected_labels = load_svmlight_file(data / "tables" / "heart_scale")
    assert_array_equal(features, expected.toarray())
    assert_array_equal(labels, expected_labels)


def test_what_scikit_learn_writes(tmp_path):
    dump_svmlight_file(np.array(X), Y, str(tmp_path / "dumped"))
    with pytest.raises(ValueError, match=r"line 1: .*zero_based=True"):
        svm.read_libsvm(tmp_path / "dumped")
    assert_allclose(svm.read_libsvm(tmp_path / "dumped", zero_based=True)[0], X)


def test_a_test_set_takes_the_width_of_its_training_set(read):
    assert read(CLEAN, n_features=6)[0].shape == (3, 6)
    with pytest.raises(ValueError, match=r"line 3: .*'4:7' is beyond 3 features"):
        read(CLEAN, n_features=3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((line, "as the label") for line in ("cat 1:1", "1,2 1:1", "1:1 2:1", "nan 1:1", "1e999 1:1")),
        *((f"1 {word}", "index:value") for word in ("1", "1:", ":1", "-1:1", "1.5:1", "1:1:1", "1:0,5")),
        *((f"1 {word}", "index:value") for word in ("1:nan", "1:inf", "1:1e999", "1:1_0", "1:٣")),
        ("1 2:1 2:1", "must rise"),
        ("1 3:1 2:1", "follows index 3"),
    ],
)
def test_a_bad_line_is_named(read, line, cause):
    with pytest.raises(ValueError, match=f"samples, line 6: .*{cause}"):
        read(f"# first\n\n{CLEAN}{line}\n{CLEAN}")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty", "# nothing\n", "no samples"),
        ("utf-16", CLEAN.encode("utf-16"), "line 1: .*UTF-8"),
        ("packed", gzip.compress(CLEAN.encode(), mtime=0), "line 1: .*unpack"),
        ("cut.bz2", bz2.compress(CLEAN.encode())[:-20], "damaged"),
        ("plain.xz", CLEAN, "damaged"),
        ("endless.gz", gzip.compress(b" " * 2**25, 1), "line 1: longer than"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_bad_file_is_named(read, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(content, name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *((f"1 1:1\n1 {index}:1\n", "line 2: .*beyond") for index in (10**7, 2**31, 2**64, "9" * 5000)),
        ("1 1:1\n1 999999:1\n" + "1 1:1\n" * 10_000, r"largest index is in line 2\) take over 2048 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_an_absurd_index_is_refused_before_memory_is_taken(read, content, cause):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_fuzz(read, tmp_path):
    """A damaged file is read as scikit-learn reads it, or refused at one of its lines."""
    rng, accepted = random.Random(0), 0
    pieces = [*(bytes([byte]) for byte in b"0123456789 \t\n:.+-e#_,\0\xff"), b"", b"qid:", b"nan", b"9" * 12]
    for _ in range(800):
        content = bytearray(CLEAN.encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content))
            content[at : at + rng.randint(0, 2)] = rng.choice(pieces)
        try:
            features, labels = read(bytes(content))
        except ValueError as error:
            assert 1 <= int(re.search(r", line (\d+): ", str(error))[1]) <= content.count(b"\n") + 1
            continue
        accepted += 1
        expected, expected_labels = load_svmlight_file(tmp_path / "samples", zero_based=False)
        assert_array_equal(features, expected.toarray()[:, : features.shape[1]], err_msg=repr(content))
        assert_array_equal(labels, expected_labels)
    assert 80 < accepted < 720
