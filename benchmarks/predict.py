"""Predicting for raw ALARM rows, beside a loop over pyAgrum."""

from time import process_time

import numpy as np
import polars as pl
import pyagrum
import typer

import antecede


def with_pyagrum(network: antecede.Network, rows: pl.DataFrame, target: str) -> list[list[float]]:
    engine = pyagrum.LazyPropagation(network.to_pyagrum())
    engine.addTarget(target)
    found = []
    for row in rows.iter_rows(named=True):
        engine.setEvidence({name: state for name, state in row.items() if state is not None})
        found.append(engine.posterior(target).tolist())
    return found


def main(
    rows: int = 100_000, peer_rows: int = 2000, targets: str = "HYPOVOLEMIA,INTUBATION,CATECHOL"
) -> None:
    """CPU seconds from a frame of text to a frame of probabilities.

    pyAgrum predicts the first `peer_rows`, and its time is scaled up.
    """
    alarm = antecede.load("alarm")
    network = antecede.fit(alarm.sample(5000, seed=0), seed=1)
    random = np.random.default_rng(0)
    for gaps in (0, 0.2):
        frame = pl.DataFrame(
            column.set(pl.Series(random.random(rows) < gaps), None)
            for column in alarm.sample(rows, seed=1)
        )
        for target in targets.split(","):
            shown = frame.drop(target)
            network.predict(shown.head(10), target)
            start = process_time()
            ours = network.predict(shown, target)
            seconds, start = process_time() - start, process_time()
            theirs = with_pyagrum(network, shown.head(peer_rows), target)
            scaled = (process_time() - start) * rows / peer_rows
            apart = np.abs(ours.drop(target).head(peer_rows).to_numpy() - theirs).max()
            print(
                f"{gaps:4.0%} gaps, {target:<12} {seconds:6.2f} s, pyAgrum {scaled:6.1f} s: "
                f"{scaled / seconds:5.0f} times as fast, at most {apart:.0e} apart"
            )


if __name__ == "__main__":
    typer.run(main)
