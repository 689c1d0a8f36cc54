#include "model/program/ir/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace coalescope::ir {
namespace {

double floatValue(Scalar type, std::int64_t bits)
{
    if (type == Scalar::F32)
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<double>(bits);
}

std::int64_t converted(Scalar to, Scalar from, std::int64_t bits)
{
    if (!isFloat(from)) {
        const auto positive = static_cast<std::uint64_t>(bits);
        if (to == Scalar::F32)
            return floatBits(to, from == Scalar::U64 ? static_cast<float>(positive) : static_cast<float>(bits));
        if (to == Scalar::F64)
            return floatBits(to, from == Scalar::U64 ? static_cast<double>(positive) : static_cast<double>(bits));
        return to == Scalar::Bool ? bits != 0 : wrap(to, bits);
    }
    const double value = floatValue(from, bits);
    if (isFloat(to))
        return floatBits(to, value);
    if (to == Scalar::Bool)
        return value != 0;
    const int magnitudeBits = std::max(bytesOf(to), 4) * 8 - isSigned(to);
    const auto most = static_cast<std::int64_t>(~std::uint64_t{0} >> (64 - magnitudeBits));
    if (std::isnan(value) || (value < 0 && !isSigned(to)))
        return 0;
    if (std::abs(value) >= std::ldexp(1.0, magnitudeBits))
        return wrap(to, value < 0 ? ~most : most);
    return wrap(to,
                value < 0 ? static_cast<std::int64_t>(value)
                          : static_cast<std::int64_t>(static_cast<std::uint64_t>(value)));
}

/// A double holds the exact result of one float operation closely enough to round as the float operation would.
std::int64_t floatResult(Op op, Scalar type, double a, double b)
{
    switch (op) {
    case Op::Add: return floatBits(type, a + b);
    case Op::Sub: return floatBits(type, a - b);
    case Op::Mul: return floatBits(type, a * b);
    case Op::Div: return floatBits(type, a / b);
    case Op::Rem: return floatBits(type, std::fmod(a, b));
    case Op::Min: return floatBits(type, std::fmin(a, b));
    case Op::Max: return floatBits(type, std::fmax(a, b));
    case Op::Pow: return floatBits(type, std::pow(a, b));
    case Op::Floor: return floatBits(type, std::floor(a));
    case Op::Ceil: return floatBits(type, std::ceil(a));
    case Op::Trunc: return floatBits(type, std::trunc(a));
    case Op::Round: return floatBits(type, std::round(a));
    case Op::Rint: return floatBits(type, std::nearbyint(a));
    case Op::Sqrt: return floatBits(type, std::sqrt(a));
    case Op::Log2: return floatBits(type, std::log2(a));
    case Op::Exp2: return floatBits(type, std::exp2(a));
    case Op::Log: return floatBits(type, std::log(a));
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Equal: return a == b;
    default: return a != b;
    }
}

/// `op` is Div or Rem. What would trap on the host gives a value here; a division by zero is reported elsewhere.
std::uint64_t dividedResult(Op op, Scalar type, std::int64_t a, std::int64_t b)
{
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (b == 0)
        return 0;
    if (type == Scalar::U64)
        return op == Op::Div ? x / y : x % y;
    if (b == -1)
        return op == Op::Div ? 0 - x : 0;
    return static_cast<std::uint64_t>(op == Op::Div ? a / b : a % b);
}

/// The upper half of the product of two 64-bit numbers.
std::uint64_t highProduct(std::uint64_t x, std::uint64_t y, bool areSigned)
{
    const auto low = [](std::uint64_t value) { return value & UINT32_MAX; };
    const std::uint64_t middle = (x >> 32) * low(y) + (low(x) * low(y) >> 32);
    const std::uint64_t high = (x >> 32) * (y >> 32) + (middle >> 32) + ((low(middle) + low(x) * (y >> 32)) >> 32);
    return areSigned ? high - (x >> 63) * y - (y >> 63) * x : high;
}

std::uint64_t integerResult(Op op, Scalar type, std::int64_t a, std::int64_t b)
{
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    const bool isWideUnsigned = type == Scalar::U64;
    const bool less = isWideUnsigned ? x < y : a < b;
    const auto bits = static_cast<std::uint64_t>(bytesOf(type)) * 8;
    switch (op) {
    case Op::Add: return x + y;
    case Op::Sub: return x - y;
    case Op::Mul: return x * y;
    case Op::Div:
    case Op::Rem: return dividedResult(op, type, a, b);
    case Op::And: return x & y;
    case Op::Or: return x | y;
    case Op::Xor: return x ^ y;
    case Op::Shl: return y >= bits ? 0 : x << y;
    case Op::Shr:
        if (isSigned(type))
            return static_cast<std::uint64_t>(a >> std::min(y, bits - 1));
        return y >= bits ? 0 : x >> y;
    case Op::Min: return less ? x : y;
    case Op::Max: return less ? y : x;
    case Op::Less: return less;
    case Op::LessEqual: return less || a == b;
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::MulHigh: return bits == 64 ? highProduct(x, y, isSigned(type)) : x * y >> bits;
    case Op::PopCount: return static_cast<std::uint64_t>(std::popcount(x));
    case Op::LeadingZeros: return static_cast<std::uint64_t>(std::countl_zero(x)) - (64 - bits);
    case Op::Reverse: {
        std::uint64_t reversed = 0;
        for (std::uint64_t bit = 0; bit < bits; ++bit)
            reversed = reversed << 1 | (x >> bit & 1);
        return reversed;
    }
    default: return mixed(mixed(mixed(1, y), x), y);
    }
}

} // namespace

std::int64_t floatBits(Scalar type, double value)
{
    if (type == Scalar::F32)
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return std::bit_cast<std::int64_t>(value);
}

std::int64_t evaluate(Op op, Scalar type, std::int64_t a, std::int64_t b)
{
    if (op == Op::Convert)
        return converted(type, static_cast<Scalar>(b), a);
    if (op == Op::Reinterpret)
        return wrap(type, a);
    if (isFloat(type))
        return floatResult(op, type, floatValue(type, a), floatValue(type, b));
    return wrap(type, static_cast<std::int64_t>(integerResult(op, type, a, b)));
}

} // namespace coalescope::ir
