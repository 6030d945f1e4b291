"""An ordered parallel map over a stream too large to hold."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from unilemma.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
_function: Callable[[Any], Any]


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int,
    is_urgent: Callable[[Item], bool] = lambda item: False,
) -> Iterator[Result]:
    """Each worker gets its own copy of `function`, once, so it may keep state between items.

    An urgent item's result is given before the next item is asked for.
    """
    items = iter(items)
    head = list(itertools.islice(items, 1))
    if workers > 1 and head and not is_urgent(head[0]):
        head += itertools.islice(items, 1)
        workers = workers if len(head) > 1 else 1
    if workers <= 1 or not head:
        yield from map(function, itertools.chain(head, items))
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_install, initargs=(function,))
    running: deque[Future[Result]] = deque()
    try:
        for item in itertools.chain(head, items):
            running.append(pool.submit(_call, item))
            while len(running) > (0 if is_urgent(item) else 3 * workers):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise InputError("A worker was killed, perhaps for memory; try fewer workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _install(function: Callable[[Any], Any]) -> None:
    import multiprocessing
    import os
    import signal
    import threading

    global _function
    _function = function
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the parent's handler cleans up for the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:  # workers of a killed job would otherwise wait for ever
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)
