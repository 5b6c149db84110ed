"""A small package is installed with pip, and used through the server and the command line."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import antecede
from tests.api.test_experiments import add_asia, await_status, get, post
from tests.deployments import Server, wait_until
from tests.plugins.antecede_example import halves
from tests.runs import chain_csv

SMALL = {"population": 6, "stall": 30}
METADATA = {
    "METADATA": "Metadata-Version: 2.1\nName: antecede-example\nVersion: 1.0\n",
    "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "RECORD": "",
    "entry_points.txt": """\
[antecede.algorithms]
swaps = antecede_example:swaps
crashing = antecede_example:crashing
unimportable = antecede_example_missing:nothing

[antecede.operators]
halves = antecede_example:halves
rotate = antecede_example:rotate
raising = antecede_example:raising
hanging = antecede_example:hanging
repeating = antecede_example:repeating
""",
}


def build_wheel(folder):
    path = folder / "antecede_example-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.write(Path(__file__).with_name("antecede_example.py"), "antecede_example.py")
        for name, text in METADATA.items():
            wheel.writestr(f"antecede_example-1.0.dist-info/{name}", text)
    return path


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """While it lasts, new processes find the package."""
    folder = tmp_path_factory.mktemp("plugins")
    install = ["pip", "install", "--quiet", "--no-index", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", *install, build_wheel(folder)], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "site"), prepend=os.pathsep)
        yield folder


@pytest.fixture(scope="module")
def plugged(installed):
    with Server(installed, plugin_timeout=6) as server:
        yield server


@pytest.fixture(scope="module")
def asia(plugged):
    return add_asia(plugged)


def test_the_forms_offer_what_is_installed_and_sound(plugged, asia):
    algorithms = {each["name"]: each for each in get(plugged, "algorithms")["items"]}

    assert list(algorithms)[-2:] == ["crashing", "swaps"]
    assert algorithms["swaps"]["summary"] == "Swaps two variables while that does no harm."
    assert algorithms["swaps"]["options"]["properties"]["tries"]["default"] == 500
    options = algorithms["chainga"]["options"]["properties"]
    assert options["crossover"]["enum"][-3:] == ["halves", "hanging", "repeating"]
    assert options["mutation"]["enum"][-2:] == ["raising", "rotate"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algorithm": "unimportable"}, "could not be loaded: ModuleNotFoundError"),
        ({"algorithm": "antecede_example:swaps"}, "There is no algorithm"),
        ({"algorithm": "k2ga", "options": {"crossover": "rotate"}}, "there is no 'rotate'"),
    ],
)
def test_what_is_not_on_offer_is_refused(plugged, asia, settings, cause):
    assert cause in post(plugged, "runs", 422, json={"dataset_id": asia, **settings})["detail"]


@pytest.mark.thorough
def test_each_fault_fails_its_own_run_and_the_rest_finish(plugged, asia):
    crossovers = ["hanging", "repeating", "halves"]
    arms = [
        {"algorithm": "crashing"},
        {"algorithm": "k2ga", "options": {"mutation": ["raising"]}},
        {"algorithm": "k2ga", "options": {"crossover": crossovers, "mutation": ["rotate"]}},
        {"algorithm": "swaps", "options": {"tries": [40]}},
        {"algorithm": "k2"},
    ]
    workers = plugged.worker_processes()

    started = post(plugged, "experiments", json={"dataset_id": asia, "arms": arms, "repeats": 1})

    await_status(plugged, started["id"], "finished")
    runs = get(plugged, f"experiments/{started['id']}/runs")["items"]
    assert [run["status"] for run in runs] == ["failed"] * 4 + ["finished"] * 3
    crashing, raising, hanging, repeating = (run["error"] for run in runs[:4])
    assert crashing == "The plug-in 'crashing' ended its process, with code 7."
    assert raising == "The mutation 'raising' raised ZeroDivisionError: division by zero."
    assert hanging == "The plug-in 'hanging' or 'rotate' hangs: it did not return within 6 s."
    assert repeating.startswith("The crossover 'repeating' gave array([0, 0, 0, 0, 0, 0, 0, 0])")
    assert runs[5]["evaluations"] == 41
    assert [run["plugins"] for run in runs[5:]] == ["swaps: antecede-example 1.0", None]
    assert plugged.worker_processes() == workers


@pytest.mark.thorough
def test_stop_ends_an_endless_plugin_and_keeps_its_network(plugged, asia):
    run = plugged.start_run(asia, algorithm="swaps", options={"tries": 10**12})
    wait_until(lambda: plugged.get_run(run)["evaluations"], "an evaluation", 120)

    post(plugged, f"runs/{run}/stop", 200)

    stopped = plugged.wait_for_run(run)
    assert (stopped["status"], bool(stopped["result"]["arcs"])) == ("stopped", True)


def test_help_lists_what_is_installed(installed):
    shown = subprocess.check_output([sys.executable, "-m", "antecede", "fit", "--help"], text=True)

    assert "Installed algorithms: crashing, swaps" in shown


def test_an_installed_operator_gives_what_its_function_gives(installed, tmp_path):

    (tmp_path / "chain.csv").write_bytes(chain_csv())
    chosen = [f"--set={name}={value}" for name, value in (SMALL | {"crossover": "halves"}).items()]
    command = [
        "antecede",
        "learn",
        tmp_path / "chain.csv",
        "--algorithm=k2ga",
        "--seed=1",
        "--json",
    ]

    printed = json.loads(subprocess.check_output([sys.executable, "-m", *command, *chosen]))

    options = SMALL | {"crossover": halves}
    result = antecede.learn(tmp_path / "chain.csv", algorithm="k2ga", seed=1, options=options)
    assert (printed["score"], printed["evaluations"]) == (result.score, result.evaluations)
