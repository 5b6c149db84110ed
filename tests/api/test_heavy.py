"""Heavy requests run in child processes, which can die or be cancelled while the API goes on."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from tests.deployments import Server, wait_until
from tests.runs import chain_csv

LONG_FILE = {"file": ("long.csv", b"a,b\n" + b'"yes",no\n' * 1_000_000)}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("heavy"), workers=0, heavy_requests=1) as started:
        yield started


def children(server):
    return server.children("--multiprocessing-fork")


def count_datasets(server):
    return server.client.get("/api/datasets").json()["total"]


def spooled_files(server):
    return list(server.folder.rglob("upload"))


@contextmanager
def frozen_child(server):
    """It holds its request for as long as the test needs."""
    server.upload("first.csv", chain_csv())
    [child] = children(server)
    child.suspend()
    try:
        yield child
    finally:
        if child.is_running():
            child.resume()


@contextmanager
def upload_then_leave(server):
    request = httpx.Request("POST", f"{server.url}/api/datasets", files=LONG_FILE)
    headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            f"POST /api/datasets HTTP/1.1\r\n{headers}\r\n".encode() + request.read()
        )
        wait_until(lambda: spooled_files(server), "the upload to arrive")
        yield


def test_the_death_of_an_import_is_one_clear_error(server):
    with frozen_child(server) as child, ThreadPoolExecutor(1) as thread:
        before = count_datasets(server)
        upload = thread.submit(server.client.post, "/api/datasets", files=LONG_FILE)
        [spooled] = wait_until(lambda: spooled_files(server), "the upload to arrive")
        wait_until(lambda: spooled.stat().st_size == len(LONG_FILE["file"][1]), "all of it")
        assert server.client.get("/api/health").status_code == 200
        child.kill()
    assert upload.result().status_code == 503
    assert "lack of memory" in upload.result().json()["detail"]
    server.upload("next.csv", chain_csv())
    assert count_datasets(server) == before + 1


def test_work_that_cannot_stop_is_ended_when_its_client_leaves(server):
    with frozen_child(server) as child:
        before = count_datasets(server)
        with upload_then_leave(server):
            assert server.client.get("/api/health").status_code == 200
        wait_until(lambda: not child.is_running(), "the child to be ended")
    wait_until(lambda: not spooled_files(server), "the file to be removed")
    assert count_datasets(server) == before


def test_requests_beyond_the_limit_wait_and_a_cancelled_one_stores_nothing(server):
    with ThreadPoolExecutor(3) as threads, frozen_child(server) as child:
        before = count_datasets(server)
        with upload_then_leave(server):
            uploads = [threads.submit(server.upload, "a.csv", chain_csv()) for _ in range(3)]
            wait_until(lambda: len(spooled_files(server)) == 4, "all to arrive")
            assert children(server) == [child]
    assert len({upload.result() for upload in uploads}) == 3
    wait_until(lambda: not spooled_files(server), "the files to be removed")
    assert count_datasets(server) == before + 3


def test_a_request_is_cut_at_the_time_limit_and_children_follow_the_api(tmp_path):
    with Server(tmp_path, workers=0, max_request_seconds=0.01) as server:
        refused = server.client.post("/api/datasets", files=LONG_FILE)
        assert refused.status_code == 503
        assert "limit of 0.01 seconds" in refused.json()["detail"]
        assert count_datasets(server) == 0
        [child] = wait_until(lambda: children(server), "a child")
        server.api.kill()
        wait_until(lambda: not child.is_running() or child.status() == "zombie", "its end")
