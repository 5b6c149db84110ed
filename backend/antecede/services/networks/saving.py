"""A network to a file on this machine, in the format of its suffix."""

from pathlib import Path

from antecede.formats.networks import format_of
from antecede.services.local_files import write_file
from antecede.services.networks.exports import BINNED, export, is_binned
from antecede.services.networks.loaded import LoadedNetwork


def save(network: LoadedNetwork, path: Path) -> str | None:
    """Returns a note if the file holds less than the network does."""
    format_name = format_of(path.name)
    write_file(path, export(network, format_name))
    return f"'{path.name}': {BINNED}" if is_binned(network, format_name) else None
