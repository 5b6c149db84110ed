import json
import signal
import subprocess

import pytest

from tests.forking import ANTECEDE, antecede


def study(*arguments):
    done = antecede("study", *arguments)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


@pytest.mark.thorough
def test_the_1996_study_prints_its_tables_beside_the_papers():
    done = study("larranaga-1996", "--repeats", "1", "--network", "asia")

    assert done.returncode == 0, done.stderr
    assert "85 runs" in done.stderr
    lines = done.stdout.splitlines()
    first_row = lines[lines.index("Table I: population 10, in log10") + 4].split()
    assert first_row[:2] + first_row[3::2] == ["DM", "AP", "164", "-14,456", "-14,576", "84", "650"]
    assert "The paper's figures are for ALARM, not asia." in lines
    assert "Crossovers from best to worst, population 50" in done.stdout


def test_ctrl_c_reports_the_runs_that_finished():
    arguments = ["larranaga-1996", "--repeats", "100", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([ANTECEDE, "study", *arguments], **pipes) as running:
        assert any("8,500 runs" in line for line in running.stderr)
        running.send_signal(signal.SIGINT)
        output, errors = running.communicate()

    assert (running.returncode, errors) == (0, "")
    cells = json.loads(output)["cells"]
    assert len(cells) == 85
    assert sum(len(cell["scores"]) for cell in cells) < 8500


def test_an_unknown_reading_exits_2_with_the_choices():
    done = study("larranaga-1996", "--reading", "loose", "--network", "asia")

    assert done.returncode == 2
    assert "Choose from genitor, admit, refuse, gene" in done.stderr


def test_an_unknown_study_exits_2_with_the_choices():
    done = study("smith-2020")

    assert (done.returncode, done.stdout) == (2, "")
    assert "Choose larranaga-1996 or wu-2010" in done.stderr
