#pragma once

#include "model/support/hash.h"

#include <cstdint>

namespace coalescope::ir {

/// A value is held in 64 bits: an integer extended as its type says, or the bit pattern of a float.
enum class Scalar : std::uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

/// `ProgramStep` says what the operands of each are.
enum class Op : std::uint8_t {
    // Functions of `a` and `b`, which `evaluate` computes.
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    MulHigh,
    Pow,
    Convert, ///< to `type` from the Scalar that is `b`
    Reinterpret,
    PopCount,
    LeadingZeros,
    Reverse,
    Floor,
    Ceil,
    Trunc,
    Round,
    Rint,
    Sqrt,
    Log2,
    Exp2,
    Log,
    Scramble, ///< a random number for the seed `b`

    Index, ///< `a + b * number`, in 64 bits
    Select, ///< `c ? a : b`
    Lookup, ///< entry `a` of table `target`; past its end, `b`
    Unknown, ///< for the reason `target`, unless `a` or `b` has its own
    Apply, ///< function `target` of `a` and `b`, which is not computed; only in a proof
    Given, ///< `number`, which we know and the compiler does not
    Special, ///< the `Coordinate` that is `number`
    Copy, ///< of the variable `a`
    Gather, ///< from address `a` of variable `target`; `b` where the address is outside it, `c` where it is no scalar

    // These depend on the active lanes.
    Shuffle, ///< `a` in lane `b`; `c` if that lane is idle
    Ballot, ///< of `a`; `c` while it is not known which lanes are active
    Move, ///< `a` into a variable that was declared at `depth`
    Scatter, ///< `b` to address `a` of variable `target`; `c` into what it partly covers
    // These three follow integers through shared memory, and make no request. `target` is the array, or -1 for any.
    SharedRead, ///< the value at address `a`; `b` where that is not known
    SharedWrite, ///< `b` to address `a`
    SharedForget, ///< `number` bytes at address `a` become unknown
    // These three are only in a program for a proof, and make no request either.
    Read, ///< the value at address `a`, in array `target` unless that is -1; `b` where the address is a variable's
    Write, ///< `b` to address `a`
    Update, ///< the same for an atomic, which combines the two by the Op that is `number`
    Doubt, ///< reports entry `target` of the program's doubts if `a` is true, or not known, in an active lane
    BulkCopy, ///< each active lane starts a copy of `a` bytes, which makes no request; `target` says which
    Access, ///< at address `a + number`; `target` is its note and, once linked, its site; `b` and `c` count loops
    Barrier,
    Fence, ///< accesses are not merged across it. In a proof, `number` is 1 where a warp's lanes meet
    LongTrip, ///< a trip begins, of a loop that a compiler may leave rolled, or is told to

    // If, Block and Loop each open a construct that an End closes. Lanes that leave one wait at its End.
    If,
    Else,
    Block,
    Loop,
    Keep, ///< the lanes where `a` is false leave the construct at `depth`; a compiler unrolls it by `number`, if not 0
    Exit, ///< all lanes leave the construct at `depth`
    Repeat,
    End,
    Nothing
};

constexpr bool isArithmetic(Op op)
{
    return op <= Op::Scramble;
}

constexpr bool isComparison(Op op)
{
    return op >= Op::Less && op <= Op::NotEqual;
}

constexpr bool divides(Op op)
{
    return op == Op::Div || op == Op::Rem;
}

constexpr bool opensConstruct(Op op)
{
    return op == Op::If || op == Op::Block || op == Op::Loop;
}

constexpr bool isFloat(Scalar type)
{
    return type >= Scalar::F32;
}

constexpr bool isSigned(Scalar type)
{
    return type == Scalar::I8 || type == Scalar::I16 || type == Scalar::I32 || type == Scalar::I64;
}

constexpr int bytesOf(Scalar type)
{
    if (type <= Scalar::U8)
        return 1;
    if (type <= Scalar::U16)
        return 2;
    return type <= Scalar::U32 || type == Scalar::F32 ? 4 : 8;
}

constexpr Scalar unsignedOfBytes(std::int64_t bytes)
{
    switch (bytes) {
    case 1: return Scalar::U8;
    case 2: return Scalar::U16;
    case 4: return Scalar::U32;
    default: return Scalar::U64;
    }
}

/// The low bits of `bits` as a value of `type`.
constexpr std::int64_t wrap(Scalar type, std::int64_t bits)
{
    switch (type) {
    case Scalar::Bool: return bits & 1;
    case Scalar::I8: return static_cast<std::int8_t>(bits);
    case Scalar::U8: return static_cast<std::uint8_t>(bits);
    case Scalar::I16: return static_cast<std::int16_t>(bits);
    case Scalar::U16: return static_cast<std::uint16_t>(bits);
    case Scalar::I32: return static_cast<std::int32_t>(bits);
    case Scalar::U32:
    case Scalar::F32: return static_cast<std::uint32_t>(bits);
    default: return bits;
    }
}

/// `a + b * factor`, modulo 2^64.
constexpr std::int64_t addScaled(std::int64_t a, std::int64_t b, std::int64_t factor = 1)
{
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a)
                                     + static_cast<std::uint64_t>(b) * static_cast<std::uint64_t>(factor));
}

std::int64_t floatBits(Scalar type, double value);
/// Where C leaves the result undefined this gives what a GPU does: sums wrap, and long shifts and conversions
/// saturate. An integer division by zero gives 0; the caller reports it.
std::int64_t evaluate(Op op, Scalar type, std::int64_t a, std::int64_t b);

} // namespace coalescope::ir
