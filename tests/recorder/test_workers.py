import os
import time
from contextlib import closing

import psutil
import pytest

from winkeye.recorder.cameras.addresses import parse_source
from winkeye.recorder.workers import LOW_PRIORITY, Workers
from winkeye.rules.errors import WinkeyeError

FAILURE = WinkeyeError("failed", "It failed.")


@pytest.fixture
def workers():
    with closing(Workers(1, 60, FAILURE)) as workers:
        yield workers


def test_jobs_run_in_another_process_at_low_priority(workers):
    worker = psutil.Process(workers.call(os.getpid))
    assert worker.pid != os.getpid()
    assert worker.nice() == LOW_PRIORITY


@pytest.mark.parametrize(
    ("job", "argument", "code"), [(os._exit, 9, "failed"), (int, "x", "failed"), (parse_source, "", "bad_camera")]
)
def test_a_job_that_crashes_or_raises_costs_only_itself(workers, job, argument, code):
    with pytest.raises(WinkeyeError) as refusal:
        workers.call(job, argument)
    assert refusal.value.code == code
    assert workers.call(abs, -1) == 1


def test_a_job_that_hangs_is_ended(workers):
    worker = workers.call(os.getpid)
    workers._timeout_s = 0.05
    with pytest.raises(WinkeyeError, match="It failed"):
        workers.call(time.sleep, 600)
    assert not psutil.pid_exists(worker)
