"""Of the edges with about some strength in a bootstrap, how many are true?"""

from collections import defaultdict

import numpy as np
import typer

import antecede

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def main(
    networks: str = "child,insurance,alarm,ecoli70",
    rows: int = 1000,
    resamples: int = 40,
    samples: int = 2,
    metric: str = "auto",
) -> None:
    """Each network is sampled afresh `samples` times, learned, and bootstrapped."""
    bands = defaultdict(list)
    for name in networks.split(","):
        truth = antecede.load(name)
        true_edges = set(map(frozenset, truth.arcs))
        for seed in range(samples):
            network = antecede.fit(truth.sample(rows, seed), metric=metric, seed=seed)
            for parent, child, strength, *_ in network.confidence(resamples).rows():
                band = int(np.searchsorted(BANDS[1:-1], strength, "right"))
                bands[band].append((strength, frozenset((parent, child)) in true_edges))
    print(f"{'strength':<14}{'edges':>7}{'mean':>7}{'true':>7}")
    for band, edges in sorted(bands.items()):
        mean, true = np.mean(edges, axis=0)
        span = f"{BANDS[band]:.0%} to {BANDS[band + 1]:.0%}"
        print(f"{span:<14}{len(edges):7}{mean:7.0%}{true:7.0%}")


if __name__ == "__main__":
    typer.run(main)
