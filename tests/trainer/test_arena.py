import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from truehand.trainer import arena, routes


@pytest.fixture(scope="module")
def client():
    with arena.served(arena.Board()) as url, httpx2.Client(base_url=url, trust_env=False) as client:
        yield client


def test_the_page_and_its_files_are_served_under_any_prefix():
    app = FastAPI()
    app.include_router(routes(), prefix="/elsewhere")
    with TestClient(app) as mounted:
        for name in ("", "arena.css", "arena.js", "rounds.js"):
            answer = mounted.get(f"/elsewhere/{name}")
            assert answer.status_code == 200
            assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert mounted.get("/elsewhere/getTrainerState").json()["status"] == "no_page"


def test_the_state_is_what_the_page_last_said(client):
    assert client.put("state", json={"status": "finished", "scores": {"hits": 2, "meanError": 0.5}}).status_code == 204
    scores = client.get("getTrainerState").json()["scores"]
    assert (scores["hits"], scores["meanError"]) == (2, 0.5)


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 400), (b"\xff", 400), (b'{"seed": "x"}', 400), (b'{"page": {"width": NaN}}', 400), (b" " * 600_000, 413)],
    ids=["empty", "binary", "wrong type", "not a number", "too large"],
)
def test_anything_else_is_refused_and_changes_nothing(client, body, status):
    before = client.get("getTrainerState").json()
    answer = client.put("state", content=body)
    assert (answer.status_code, answer.json()["code"]) == (status, "bad_arguments")
    assert client.get("getTrainerState").json() == before


@pytest.mark.parametrize("headers", [{"Host": "arena.example"}, {"Origin": "http://arena.example"}, {"Origin": "null"}])
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("getTrainerState", headers=headers).status_code == 403
