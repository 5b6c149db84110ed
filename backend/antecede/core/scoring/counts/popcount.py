"""Counting bits and adding rows, in LLVM's terms so that a processor uses its widest vectors."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32
WORD_BITS = 32
ROW = 16


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.ctpop(arguments[0]), word, types.int64)

    return types.int64(word), generate


@intrinsic  # type: ignore[untyped-decorator]
def count_lanes(_typing: Any, tile: Any, words: Any, masks: Any, counts: Any, shifts: Any) -> Any:
    """`counts[lane] = sum(popcount(tile[word, lane] & mask) for word, mask in zip(words, masks))`

    Unless `shifts` is None, each popcount is shifted left by `shifts[word]`.
    All arrays are contiguous and hold 32-bit integers. The sums stay in vector registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        tile, words, masks, counts, *shifts = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
            if kind != types.none
        )
        vector = ir.VectorType(ir.IntType(WORD_BITS), LANES)
        zeros = ir.Constant(vector, None)
        count_bits = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector]), f"llvm.ctpop.v{LANES}i{WORD_BITS}"
        )

        def in_every_lane(array: Any, place: Any) -> Any:
            value = builder.load(builder.gep(array.data, [place]))
            first_lane = builder.insert_element(zeros, value, ir.IntType(32)(0))
            return builder.shuffle_vector(first_lane, zeros, zeros)

        rows = builder.bitcast(tile.data, vector.as_pointer())
        sums = cgutils.alloca_once_value(builder, zeros)
        with cgutils.for_range(builder, words.nitems) as loop:
            word = builder.load(builder.gep(words.data, [loop.index]))
            lanes = builder.load(builder.gep(rows, [word]), align=4)
            bits = builder.call(count_bits, [builder.and_(lanes, in_every_lane(masks, loop.index))])
            if shifts:
                bits = builder.shl(bits, in_every_lane(shifts[0], word))
            builder.store(builder.add(builder.load(sums), bits), sums)
        builder.store(builder.load(sums), builder.bitcast(counts.data, vector.as_pointer()), 4)
        return context.get_dummy_value()

    return types.void(tile, words, masks, counts, shifts), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_row(_typing: Any, target: Any, source: Any) -> Any:
    """`target[:ROW] += source[:ROW]`, for contiguous arrays of 64-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = ir.VectorType(ir.IntType(64), ROW).as_pointer()
        target, source = (
            builder.bitcast(context.make_array(kind)(context, builder, value).data, row)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        total = builder.add(builder.load(target, align=8), builder.load(source, align=8))
        builder.store(total, target, 8)
        return context.get_dummy_value()

    return types.void(target, source), generate
