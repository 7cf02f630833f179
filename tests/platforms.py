"""What lets tests that were written on Linux run on Windows."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
KILLED = 9 if WINDOWS else -9  # the exit status after `os.kill(pid, 9)`


def not_on_windows(reason):
    """Skip a test whose subject does not exist on Windows."""
    return pytest.mark.skipif(WINDOWS, reason=f"Windows {reason}")


needs_modes = not_on_windows("has no permission bits")


def skip_if_no_file_can_be_named(*paths):
    if WINDOWS and any(re.search(r'[<>:"|?*\x00-\x1f]', str(path)) for path in paths):
        pytest.skip("Windows refuses such a file name")


def adapt_tests_to_windows(monkeypatch, trash):
    """Let the tests' own steps work as on Linux, for the whole run. The product gets Windows as it is."""
    _write_utf8_with_line_feeds(monkeypatch)
    _move_any_folder(monkeypatch, trash)
    _skip_without_symbolic_links(monkeypatch)


def _is_called_by_a_test():
    return Path(sys._getframe(2).f_code.co_filename).is_relative_to(Path(__file__).parent)


def _write_utf8_with_line_feeds(monkeypatch):
    read_text, write_text = Path.read_text, Path.write_text

    def read(path, encoding=None, *arguments, **options):
        if _is_called_by_a_test():
            encoding = encoding or "utf-8"
        return read_text(path, encoding, *arguments, **options)

    def write(path, data, encoding=None, errors=None, newline=None):
        if _is_called_by_a_test():
            encoding = encoding or "utf-8"
            newline = newline or "\n"
        return write_text(path, data, encoding, errors, newline)

    monkeypatch.setattr(Path, "read_text", read)
    monkeypatch.setattr(Path, "write_text", write)


def _move_any_folder(monkeypatch, trash):
    """Windows holds on to the current folder, and to git's read-only objects.

    A removed folder goes to the trash, so that under Wine no later one gets its number. On NTFS none would.
    """
    rename, rmtree = Path.rename, shutil.rmtree

    def move(source, target):
        source, target, here = source.absolute(), Path(target).absolute(), Path.cwd()
        if not here.is_relative_to(source):
            return rename(source, target)
        os.chdir(source.parent)
        rename(source, target)
        os.chdir(target / here.relative_to(source))
        return target

    def renamed(source, target):
        return move(source, target) if source.is_dir() and _is_called_by_a_test() else rename(source, target)

    def remove(folder, *arguments, **options):
        if os.path.isdir(folder) and _is_called_by_a_test():
            move(Path(folder), trash / os.urandom(6).hex())
        else:
            rmtree(folder, *arguments, **options)

    monkeypatch.setattr(Path, "rename", renamed)
    monkeypatch.setattr(shutil, "rmtree", remove)


def _skip_without_symbolic_links(monkeypatch):
    """Skip a test at its first symbolic link, if none can be made. Wine 8 reports success and makes nothing."""
    symlink = os.symlink

    def link(target, path, *arguments, **options):
        try:
            symlink(target, path, *arguments, **options)
        except OSError as error:
            if error.winerror != 1314:  # ERROR_PRIVILEGE_NOT_HELD
                raise
        is_pytests_own = os.fspath(path).endswith("current")  # it links to each test's folder, if it can
        if not os.path.islink(path) and not is_pytests_own:
            pytest.skip("no symbolic link can be made under Wine, or on Windows without Developer Mode")

    monkeypatch.setattr(os, "symlink", link)
