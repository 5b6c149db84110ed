"""How kernels are compiled, and how long that takes."""

import threading
import time
from collections.abc import Callable
from functools import cache
from operator import itemgetter, setitem
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba.core import event

from antecede.kernels.linking import Kernel
from antecede.kernels.machine_code import KernelFiles, digest

Function = TypeVar("Function", bound=Callable[..., Any])

# A NumPy record or an array of them. Kernels get it by reference, and name fields as attributes.
Struct: TypeAlias = Any

_OPTIONS: dict[str, object] = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,  # A kernel then cannot allocate, and pays for no reference counting.
}


def _compile(function: Function, **inlining: bool | str) -> Function:
    # Machine code is linked by name, so the kernels that one factory makes need different ones.
    if made_of := [cell.cell_contents for cell in function.__closure__ or ()]:
        names = [(part.__module__, part.__qualname__) for part in made_of if callable(part)]
        function.__qualname__ += f"_{digest(names)[:8]}"

    dispatcher = Kernel(function, _OPTIONS | inlining)
    dispatcher._cache = KernelFiles(dispatcher)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function that works on arrays its caller made, and releases the GIL."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel so small that passing its arguments would cost more than running it."""
    return _compile(function, forceinline=True)


def outlined(function: Function) -> Function:
    """A large kernel that an inlined one calls.

    Numba would otherwise inline it too, with all that it calls, which is slow to compile.
    """
    return _compile(function, forceinline=False)


def slicing(function: Function) -> Function:
    """A kernel that returns a slice, which Numba allows only if it is inlined as source."""
    return _compile(function, inline="always")


def fields(**types: type) -> np.dtype[np.void]:
    return np.dtype(list(types.items()), align=True)


def structs(layout: np.dtype[np.void], count: int) -> Struct:
    """Zeroed records. The system provides their memory only as they are written."""
    return np.zeros(count, layout)


@cache
def _with_attributes(layout: np.dtype[np.void]) -> np.dtype[np.void]:
    """`np.record` is ten times as slow, which is a fifth of a short search."""

    def attribute(name: str) -> property:
        return property(itemgetter(name), lambda record, value: setitem(record, name, value))

    attributes = {name: attribute(name) for name in layout.names or ()}
    return np.dtype((type("Struct", (np.void,), {"__slots__": (), **attributes}), layout))


def struct(layout: np.dtype[np.void], **values: float) -> Struct:
    made = structs(_with_attributes(layout), 1)[0]
    for name, value in values.items():
        made[name] = value
    return made


class WorkClock:
    """A thread's seconds, less those spent compiling or loading kernels. Any thread may read it."""

    def __init__(self) -> None:
        self._depth = 0
        self._state: tuple[float, float | None] = (0.0, None)  # seconds lost, and paused since

    def __call__(self) -> float:
        lost, paused = self._state
        return (paused or time.perf_counter()) - lost

    def pause(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._state = (self._state[0], time.perf_counter())

    def resume(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._state = (time.perf_counter() - self(), None)


class _Clocks(threading.local):
    def __init__(self) -> None:
        self.own = WorkClock()


class _PauseClock(event.Listener):  # type: ignore[misc]
    def on_start(self, _event: object) -> None:
        work_clock().pause()

    def on_end(self, _event: object) -> None:
        work_clock().resume()


class _Announce(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], None]) -> None:
        self._announce = cache(announce)

    def on_start(self, _event: object) -> None:
        self._announce()

    def on_end(self, _event: object) -> None:
        pass


def before_compiling(announce: Callable[[], None]) -> None:
    """Have it called once, if this process ever meets a kernel that is not on disk."""
    event.register("numba:compile", _Announce(announce))


def work_clock() -> WorkClock:
    """The calling thread's."""
    return _CLOCKS.own


_CLOCKS = _Clocks()
event.register("numba:compiler_lock", _PauseClock())
