from concurrent.futures import ThreadPoolExecutor

from longgame.core.parallel import map_in_order


def test_results_come_in_order_and_few_tasks_are_taken_ahead():
    tasks = iter(range(-1, -100, -1))
    with ThreadPoolExecutor(2) as pool:
        results = map_in_order(pool, abs, tasks, ahead=3)
        assert next(results) == 1
        assert next(tasks) == -4
        assert list(results) == [2, 3, *range(5, 100)]
