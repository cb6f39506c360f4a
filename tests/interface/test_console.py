import os
import subprocess
import sys


def test_output_to_a_pipe_is_utf8_whatever_the_code_page(tmp_path):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "winkeye", "replay", "⅔.json"]
    assert "⅔.json" in subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stderr.decode()
