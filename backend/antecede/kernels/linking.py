"""A kernel that another calls is optimised once, together with the kernel that Python calls.

Left alone, Numba gives each kernel a wrapper for Python, optimises it and makes its machine code,
and does the last two again in every caller, up the whole chain of calls.
"""

from typing import Any

import numba
from llvmlite.binding import Linkage, parse_assembly
from numba.core import compiler, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import CPUDispatcher


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Parts that are private to it lose the arguments that they do not read."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()

    def serialize_using_object_code(self) -> tuple[str, str, tuple[bytes, bytes]]:
        """Only parts are linked, so of the bitcode, which is slow to read, the names are enough."""
        self._ensure_finalized()
        names = [each.name for each in self._final_module.functions if not each.is_declaration]
        empty = parse_assembly("".join(f'define void @"{name}"() {{ret void}}' for name in names))
        return self.name, "object", (self._get_compiled_object(), empty.as_bitcode())


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        kind = _Part if self.state.flags.no_compile else _Whole
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _widen(kind: object) -> object:
    fits = isinstance(kind, numba.types.Integer) and kind != numba.uint64
    return numba.int64 if fits else kind


class Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, options: dict[str, object]) -> None:
        super().__init__(function, targetoptions=options, pipeline_class=_Compiler)
        self._parts: dict[tuple[object, ...], Any] = {}

    def get_call_template(self, kinds: Any, keywords: Any) -> Any:
        """Numba asks this when it meets a call in another kernel."""
        # It would otherwise compile again for each width and each literal of an integer.
        names, kinds = self._compiler.fold_argument_types(tuple(map(_widen, kinds)), keywords)
        if kinds not in self._parts:
            self._parts[kinds] = self._compile_part(kinds)
        signatures = [self._parts[kinds].signature]
        return typing.make_concrete_template(self.__name__, self, signatures), names, kinds, {}

    def get_overload(self, kinds: Any) -> Any:
        return self._parts[tuple(kinds)].fndesc

    def _compile_part(self, kinds: tuple[object, ...]) -> Any:
        flags = compiler.Flags()
        self.targetdescr.options.parse_as_flags(flags, self.targetoptions)
        flags.no_compile = flags.no_cpython_wrapper = True
        part = _Compiler(self.typingctx, self.targetctx, None, kinds, None, flags, {})
        compiled = part.compile_extra(self.py_func)
        self.targetctx.insert_user_function(compiled.fndesc, compiled.fndesc, [compiled.library])
        return compiled
