"""Counting set bits, in LLVM's terms so that each processor uses its widest instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32
WORD_BITS = 32


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.ctpop(arguments[0]), word, types.int64)

    return types.int64(word), generate


@intrinsic  # type: ignore[untyped-decorator]
def count_lanes(_typing: Any, tile: Any, words: Any, masks: Any, counts: Any) -> Any:
    """`counts[lane] = sum(popcount(tile[word, lane] & mask) for word, mask in zip(words, masks))`

    All arrays are contiguous and hold 32-bit integers. The sums stay in vector registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tile, words, masks, counts = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.IntType(WORD_BITS), LANES)
        zeros = ir.Constant(vector, None)
        count_bits = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector]), f"llvm.ctpop.v{LANES}i{WORD_BITS}"
        )
        rows = builder.bitcast(tile.data, vector.as_pointer())
        sums = cgutils.alloca_once_value(builder, zeros)
        with cgutils.for_range(builder, words.nitems) as loop:
            word = builder.load(builder.gep(words.data, [loop.index]))
            mask = builder.load(builder.gep(masks.data, [loop.index]))
            first_lane = builder.insert_element(zeros, mask, ir.IntType(32)(0))
            every_lane = builder.shuffle_vector(first_lane, zeros, zeros)
            both = builder.and_(builder.load(builder.gep(rows, [word]), align=4), every_lane)
            builder.store(builder.add(builder.load(sums), builder.call(count_bits, [both])), sums)
        builder.store(builder.load(sums), builder.bitcast(counts.data, vector.as_pointer()), 4)
        return context.get_dummy_value()

    return types.void(tile, words, masks, counts), generate
