#pragma once

#include "model/frontends/cuda/syntax/unit.h"
#include "model/program/ir/scalar.h"

namespace coalescope::cuda {

struct Literal {
    Scalar type = Scalar::I32;
    std::int64_t bits = 0;
};

/// The value and C type of a Number or Character. Throws InputError.
Literal literalOf(const Unit& unit, const Node& node);
/// The operation behind an arithmetic or comparison operator. For `>` and `>=` the operands change places.
std::optional<Op> operatorNamed(std::string_view text);
/// The value of integer literals and operators alone, in 64 bits as `#if` computes it.
std::optional<std::int64_t> literalValue(const Unit& unit, const Node& node);

/// What a string literal holds, raw or not. Of the escapes, only those of a newline and a tab are translated.
std::string stringValue(std::string_view literal);

} // namespace coalescope::cuda
