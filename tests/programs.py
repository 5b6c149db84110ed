"""Other people's servers that a test puts beside Antecede, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.deployments import wait_until
from tests.shared import missing


def find_program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or missing(name)


@contextmanager
def running(command, port, as_nobody=False):
    def listens():
        assert process.poll() is None, f"{command[0]} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    user = "nobody" if as_nobody and os.geteuid() == 0 else None
    with subprocess.Popen(command, user=user) as process:
        try:
            wait_until(listens, command[0])
            yield
        finally:
            process.terminate()


def make_certificate(folder):
    """A self-signed one for the name localhost, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext"
    arguments = [*request.split(), "subjectAltName=DNS:localhost", "-out", certificate]
    subprocess.run([find_program("openssl"), *arguments, "-keyout", key], check=True)
    return certificate, key
