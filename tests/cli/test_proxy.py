"""The nginx set-up of docs/deployment.md, with TLS, in front of the team's server."""

import re
import ssl
from pathlib import Path

import httpx

from tests.deployments import free_port
from tests.programs import find_program, make_certificate, running
from tests.runs import ENDLESS, chain_csv, read_stream

DOCS = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()


def write_configuration(folder, port, upstream):
    certificate, key = make_certificate(folder)
    [site] = re.findall(r"```nginx\n(.*?)```", DOCS, re.DOTALL)
    for documented, own in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/antecede.crt": certificate,
        "/etc/ssl/antecede.key": key,
        "http://127.0.0.1:8000": upstream,
    }.items():
        assert documented in site
        site = site.replace(documented, str(own))
    uses = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{use}_temp_path {folder}/{use};\n" for use in uses)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off;\n{folders}{site} }}"
    )
    return certificate


def test_sign_in_a_large_import_and_a_live_stream(team_server, tmp_path):
    port = free_port()
    trust = ssl.create_default_context(cafile=write_configuration(tmp_path, port, team_server.url))
    origin = f"https://localhost:{port}"
    nginx = [find_program("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    browser = httpx.Client(
        base_url=origin, headers={"Origin": origin}, verify=trust, trust_env=False, timeout=120
    )
    with running(nginx, port), browser:
        signed_in = browser.post("/api/session", json={"token": team_server.token})
        assert "Secure" in signed_in.headers["set-cookie"]
        over_a_megabyte = {"file": ("a.csv", chain_csv(variables=20, rows=40_000))}
        dataset = browser.post("/api/datasets", files=over_a_megabyte).json()["id"]
        run = browser.post("/api/runs", json={"dataset_id": dataset, **ENDLESS}).json()["id"]
        with browser.stream("GET", f"/api/events?runs={run}") as stream:
            events = read_stream(stream)
            assert any(event["snapshots"] for event in events)
            assert browser.delete(f"/api/datasets/{dataset}").status_code == 204
            assert [event["status"] for event in events][-1] == "deleted"
