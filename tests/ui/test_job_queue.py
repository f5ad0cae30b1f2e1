import itertools
import time

import pytest

from nfa_relu import InputError, example
from nfa_relu.ui.job_queue import Job, JobQueue, Limits

present = {"first", "second"}


@pytest.fixture(scope="module")
def queue():
    limits = Limits(workers=1, waiting=1, stop_seconds=0.3, absent_seconds=0.3, kept_seconds=0.6)
    queue = JobQueue(present.__contains__, limits)
    yield queue
    queue.close()


def submit(queue, owner, function, *args, deadline=60):
    job = Job(function, args, {}, deadline)
    queue.submit(owner, "slot", job)
    return job


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def test_records_arrive_for_their_owner_alone(queue):
    job = submit(queue, "first", range, 3)
    wait_for(lambda: job.state == "done")
    assert job.records == [0, 1, 2]
    assert (queue.find("first", "slot"), queue.find("second", "slot")) == (job, None)


def test_the_line_is_bounded_and_a_job_can_pause(queue):
    endless = submit(queue, "first", itertools.count)
    wait_for(lambda: endless.records)
    waiting = submit(queue, "second", range, 1)
    assert queue.place_in_line(waiting) == 1
    with pytest.raises(InputError, match="busy"):
        submit(queue, "third", range, 1)
    endless.pause()
    wait_for(lambda: endless.state == "paused")
    count = len(endless.records)
    time.sleep(0.1)
    assert len(endless.records) == count
    endless.resume()
    wait_for(lambda: len(endless.records) > count)
    endless.stop()
    wait_for(lambda: waiting.state == "done")
    assert endless.state == "stopped"


def test_bad_input_is_the_message(queue):
    job = submit(queue, "first", example, "nope")
    wait_for(lambda: job.state == "failed")
    assert job.message.startswith("There is no example")


def test_an_absent_owners_job_is_stopped_and_forgotten(queue):
    job = submit(queue, "gone", itertools.count)
    wait_for(lambda: queue.find("gone", "slot") is None)
    assert (job.state, job.message) == ("stopped", "The job was stopped because its page was closed.")


def test_a_stuck_or_killed_worker_costs_one_job(queue):
    stuck = submit(queue, "first", time.sleep, 600, deadline=0.3)
    wait_for(lambda: stuck.state == "stopped")
    assert "time limit" in stuck.message
    killed = submit(queue, "first", itertools.count)
    wait_for(lambda: killed.worker)
    following = submit(queue, "second", range, 2)
    killed.worker.process.kill()
    wait_for(lambda: following.state == "done")
    assert (killed.state, following.records) == ("failed", [0, 1])
    assert "Start it again" in killed.message
