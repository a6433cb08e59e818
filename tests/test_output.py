"""Outputs are written whole or not at all, and never over an input."""

import os
import resource
import subprocess
import sys

import pytest

from impreg import ImpregError
from impreg.output import write_files


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "a.json").write_text("earlier")
    return tmp_path / "a.json"


def test_an_interrupted_write_leaves_the_earlier_files(earlier, monkeypatch):
    def interrupt_the_second(_, seen=[]):  # noqa: B006
        seen.append(1)
        if len(seen) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt_the_second)
    with pytest.raises(KeyboardInterrupt):
        write_files({earlier: b"new", earlier.with_name("b.json"): b"new"})
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_a_full_disk_leaves_the_earlier_file(earlier):
    script = "import sys, impreg.output as o; o.write_files({o.as_path(sys.argv[1]): bytes(999)})"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, earlier],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert "ImpregError: Cannot write" in done.stderr
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_safe_under_any_name(earlier, link):
    link(earlier, earlier.with_name("other.json"))
    with pytest.raises(ImpregError, match="over the input"):
        write_files({earlier.with_name("other.json"): b"new"}, [earlier])
    assert earlier.read_text() == "earlier"


def test_a_private_file_stays_private(earlier):
    earlier.chmod(0o600)
    write_files({earlier: b"new"})
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_read_only_file_is_kept(earlier):
    earlier.chmod(0o444)
    with pytest.raises(ImpregError, match="read-only"):
        write_files({earlier.with_name("b.json"): b"new", earlier: b"new"})
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["loop.json", "loop.json/a.json", "a.json/b.json", "lost.json"])
def test_a_path_that_leads_nowhere_is_refused(earlier, name):
    earlier.with_name("loop.json").symlink_to("loop.json")
    earlier.with_name("lost.json").symlink_to("a.json/b.json")
    with pytest.raises(ImpregError, match="Cannot write"):
        write_files({earlier.parent / name: b"new"})
    assert len(list(earlier.parent.iterdir())) == 3
