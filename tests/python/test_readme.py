import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(root, tmp_path, page):
    (tmp_path / "examples").symlink_to(root / "examples")
    (tmp_path / "build").symlink_to(root / "build")
    blocks = re.findall(r"^```(console|python)\n(.*?)^```", (root / page).read_text(), re.M | re.S)
    assert blocks
    for language, code in blocks:
        if language == "python":
            subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
            continue
        for line in re.findall(r"^\$ ((?:.*\\\n)*.*)", code, re.M):
            subprocess.run(line, shell=True, cwd=tmp_path, check=True)
