"""Independent pieces of work, through joblib. The results do not depend on how many workers there are."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from core.errors import InputError

T = TypeVar("T")
# joblib takes a worker that has loaded torch for one that leaks, and replaces it. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
_inside: ContextVar[bool] = ContextVar("inside", default=False)
_cluster: ContextVar[bool] = ContextVar("cluster", default=False)
_alone = threading.RLock()
"""Thread limits and torch's seed belong to the whole process, and a Dask worker may run several threads."""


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
        with _alone:
            return single_threaded(function, *arguments)
    finally:
        _inside.reset(token)


def each(function: Callable[..., T], calls: Sequence[tuple], heavy: bool = True) -> Iterator[T]:
    """Results in order. Work that is not `heavy` takes less time than starting workers would."""
    spread = (heavy or _cluster.get()) and len(calls) > 1 and not _inside.get()
    if not spread:
        return (_piece(function, *arguments) for arguments in calls)
    workers = joblib.Parallel(n_jobs=-1, return_as="generator", batch_size=1, max_nbytes=None)
    # Bare arguments would be scattered to Dask's workers, and lost with one that dies. These stay with the scheduler.
    return workers(joblib.delayed(partial(_piece, function, *arguments))() for arguments in calls)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Within it, `each` runs on the Dask cluster at this address, if one is given."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask. Install Rutlab with its extra: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10)
        client.wait_for_workers(1, timeout=60)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler with workers answers at {scheduler}.") from error
    token = _cluster.set(True)
    try:
        with client, joblib.parallel_config(backend="dask"):
            yield
    finally:
        _cluster.reset(token)
