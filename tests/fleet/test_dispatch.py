from truehand import settings
from truehand.fleet import taskfile
from truehand.fleet.dispatch import Dispatcher
from truehand.fleet.worker import LocalWorker
from truehand.runs import ledger, store


def test_a_task_whose_worker_died_before_it_began_goes_to_another(fleet):
    fleet.write(fleet.brief())
    workers = []

    def start(job):
        workers.append(LocalWorker(job))
        if len(workers) == 1:
            workers[0].close()
        return workers[-1]

    (task,) = taskfile.read(fleet.file)
    with ledger.opened(ledger.path_for(fleet.file, None)) as progress:
        Dispatcher(settings.load(), progress).run([task], start, 1, lambda task: None)
    assert (progress.get(task.key).status, len(workers), len([*store.summaries()])) == ("verified", 2, 1)
