import math
import tracemalloc

from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from extractors import Status
from scanner.reading.jobs import Job, Result
from scanner.sources.protocol import Entry
from scanner.workers.queue import MOST_FACTS_UNCOLLECTED, JobQueue, Priority, Task

PATHS = st.sampled_from(["a", "b", "c", "not UTF-8 \udce9"])


def task(path, ocr=False, **fields):
    return Task(Job(Entry(path), ocr), **fields)


def read_next(lane):
    lane.queue.release()
    tasks = lane.take(1, 0)
    lane.queue.deliver([(each, Result(Status.SCANNED)) for each in tasks])
    return [each.path for each, _ in lane.queue.collect()]


@trials(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(PATHS, st.booleans(), st.booleans())))
def test_each_path_is_read_once_by_its_last_task_and_the_most_urgent_first(changes):
    queue, last = JobQueue(), {}
    lane = queue.lane(*Priority, ahead=1)
    for path, ocr, is_fresh in changes:
        queue.replace(task(path, ocr, is_fresh=is_fresh))
        last.pop(path, None)
        last[path] = not is_fresh, ocr
    assert queue.count(*Priority) == len(last)
    assert [path for _ in last for path in read_next(lane)] == sorted(last, key=last.get)
    assert queue.count(*Priority) == 0


def test_bulk_waits_for_fresh_tasks_only_once_they_are_due():
    queue = JobQueue()
    fresh, bulk = (queue.lane(each, ahead=1) for each in (Priority.FRESH, Priority.BULK))
    queue.put([task("old"), task("later", is_fresh=True, due=math.inf)])
    queue.put(task(name, is_fresh=True) for name in "ab")
    read = [read_next(lane) for lane in (bulk, fresh, bulk, fresh, fresh)]
    assert read == [[], ["a"], ["old"], ["b"], []]


def test_waiting_tasks_are_not_held_in_memory():
    queue = JobQueue()
    tracemalloc.start()
    try:
        queue.put(task(f"/share/{number}") for number in range(5_000))
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()
    assert sum(1 for _ in queue.waiting(Priority.BULK)) == 5_000


def test_no_task_is_given_out_while_facts_pile_up():
    queue = JobQueue()
    lane = queue.lane(Priority.BULK)
    queue.put([task("a"), task("b")])
    queue.release()
    [first] = lane.take(1, 0)
    queue.deliver([(first, Result(Status.SCANNED, facts=[None] * (MOST_FACTS_UNCOLLECTED + 1)))])
    assert lane.take(1, 0) == []
    queue.collect()
    assert lane.take(1, 0) == [task("b")]
