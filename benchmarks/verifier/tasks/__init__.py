"""Every task of the corpus, and the third that was set aside while the verifier was written."""

import random

from benchmarks.verifier.tasks import editors, forms, pages, utilities

TASKS = (*editors.TASKS, *utilities.TASKS, *pages.TASKS, *forms.TASKS)
SET_ASIDE = frozenset(random.Random(4).sample(sorted(task.name for task in TASKS), len(TASKS) // 3))
