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
needs_any_name = not_on_windows("refuses such a file name")


def skip_if_no_file_can_be_named(*paths):
    if WINDOWS and any(re.search(r'[<>:"|?*\x00-\x1f]', str(path)) for path in paths):
        pytest.skip("Windows refuses such a file name")


def adapt_tests_to_windows(monkeypatch):
    """Change what the tests' own steps rely on, for the whole run."""
    _write_text_as_on_linux(monkeypatch)
    _remove_read_only_files_too(monkeypatch)
    _skip_without_symbolic_links(monkeypatch)


def _write_text_as_on_linux(monkeypatch):
    """Have tests read and write UTF-8 with line feeds. The product keeps the defaults of Windows."""
    read_text, write_text = Path.read_text, Path.write_text

    def is_called_by_a_test():
        return Path(sys._getframe(2).f_code.co_filename).is_relative_to(Path(__file__).parent)

    def read(path, encoding=None, *arguments, **options):
        if is_called_by_a_test():
            encoding = encoding or "utf-8"
        return read_text(path, encoding, *arguments, **options)

    def write(path, data, encoding=None, errors=None, newline=None):
        if is_called_by_a_test():
            encoding = encoding or "utf-8"
            newline = newline or "\n"
        return write_text(path, data, encoding, errors, newline)

    monkeypatch.setattr(Path, "read_text", read)
    monkeypatch.setattr(Path, "write_text", write)


def _remove_read_only_files_too(monkeypatch):
    """Have `shutil.rmtree` delete git's objects, which are read-only."""
    rmtree = shutil.rmtree

    def remove(folder, *arguments, **options):
        for file in Path(folder).glob("**/objects/*/*"):
            file.chmod(0o777)
        rmtree(folder, *arguments, **options)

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
