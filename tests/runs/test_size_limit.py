from truehand.runs import liveness, size_limit, store, trash


def add(run_id, kilobytes=100):
    store.folder_of(run_id).mkdir(parents=True)
    (store.folder_of(run_id) / "final.jpg").write_bytes(bytes(kilobytes * 1000))


def test_the_trash_goes_first_then_the_oldest_but_never_the_latest_or_one_under_way(home):
    for run_id in "abcde":
        add(run_id)
    trash.put("d")
    size_limit.enforce(0.5, "e")
    assert (store.newest_ids(), store.newest_ids(trashed=True)) == (list("ecba"), ["d"])

    add("f")
    with liveness.alive("a"):
        size_limit.enforce(0.5, "f")
    assert (store.newest_ids(), store.newest_ids(trashed=True)) == (list("feca"), [])

    add("g", 900)
    size_limit.enforce(0.5, "g")
    assert store.newest_ids() == ["g"]
