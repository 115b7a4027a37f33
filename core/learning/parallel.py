"""Independent pieces of work, through joblib. The results do not depend on how many workers there are."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
# joblib takes a worker that has loaded torch for one that leaks, and replaces it. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
_inside: ContextVar[bool] = ContextVar("inside", default=False)


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # its BLAS must be loaded before the controller looks

    return ThreadpoolController()


def single_threaded(function: Callable[..., T], *arguments: Any) -> T:
    """The matrices are small, and on one thread their sums round the same way wherever the work runs."""
    with _pools().limit(limits=1):
        return function(*arguments)


def _piece(function: Callable[..., T], *arguments: Any) -> T:
    token = _inside.set(True)
    try:
        return single_threaded(function, *arguments)
    finally:
        _inside.reset(token)


def each(function: Callable[..., T], calls: Sequence[tuple], heavy: bool = True) -> Iterator[T]:
    """Results in order. Work that is not `heavy` takes less time than starting workers would."""
    spread = heavy and len(calls) > 1 and not _inside.get()
    workers = joblib.Parallel(n_jobs=-1 if spread else 1, return_as="generator", batch_size=1, max_nbytes=None)
    return workers(joblib.delayed(_piece)(function, *arguments) for arguments in calls)
