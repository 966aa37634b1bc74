import time

import pytest
import torch

from medcap_core.parallel import image_pool


def test_an_interruption_drops_the_waiting_work_and_gives_the_cores_back():
    cores, done = torch.get_num_threads(), []

    def work(number):
        time.sleep(0.01)
        done.append(number)

    def interrupted():
        with image_pool() as pool:
            results = pool.map(work, range(1000))
            next(results)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert 0 < len(done) < 1000
    assert torch.get_num_threads() == cores
