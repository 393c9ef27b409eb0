from truehand.safety import audit


def test_the_log_is_capped_private_and_keeps_the_newest(home, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 1000)
    for number in range(100):
        audit.record("rest", "mouse_click", {"x": number}, "changed")
    logs = list(home.glob("audit*.jsonl"))
    assert sum(path.stat().st_size for path in logs) < 2500
    assert {path.stat().st_mode & 0o077 for path in logs} == {0}
    assert [entry["args"]["x"] for entry in audit.latest(3)] == [99, 98, 97]


def test_an_address_is_kept_as_its_host_alone(home):
    audit.record("rest", "navigate_browser", {"url": "https://ada:pw@example.org/reset/abc?token=xyz"}, "confirmed")
    assert audit.latest(1)[0]["args"] == {"url": "example.org"}
