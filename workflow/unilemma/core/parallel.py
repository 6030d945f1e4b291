"""An ordered parallel map over a stream too large to hold."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_function: Callable[[Any], Any]


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Each worker gets its own copy of `function`, once, so it may keep state between items."""
    items = iter(items)
    head = list(itertools.islice(items, 2))
    if workers <= 1 or len(head) < 2:
        yield from map(function, itertools.chain(head, items))
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, initializer=_install, initargs=(function,)) as pool:
        running: deque[Any] = deque()
        for item in itertools.chain(head, items):
            running.append(pool.submit(_call, item))
            if len(running) > 3 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _install(function: Callable[[Any], Any]) -> None:
    import multiprocessing
    import os
    import threading

    global _function
    _function = function

    def follow_parent() -> None:  # workers of a killed job would otherwise wait for ever
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)
