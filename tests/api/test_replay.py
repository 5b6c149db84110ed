from tests.runs import ENDLESS, chain_csv, stop, wait_for_progress


def test_a_stopped_run_is_replayed_by_its_count_of_evaluations(server):
    dataset = server.upload("replayed.csv", chain_csv(variables=30))
    first = server.start_run(dataset, **ENDLESS)
    wait_for_progress(server, first)
    stop(server, first)
    stopped = server.wait_for_run(first)

    again = server.wait_for_run(server.start_run(dataset, **stopped["replay"]))

    assert again["settings"]["time_limit"] is None
    for field in ("arcs", "score", "evaluations"):
        assert again["result"][field] == stopped["result"][field]
