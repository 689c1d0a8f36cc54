#pragma once

#include "model/frontends/cuda/library/intrinsic.h"

#include <string_view>

namespace coalescope::cuda {

/// The lanes in which `predicate` is true, as a mask.
Operand ballot(const IntrinsicCall& call, Operand predicate);
/// `value` from another lane of each group of `width`. `variant` is what follows "shfl" in the name, such as "_xor".
Value shuffle(const IntrinsicCall& call, std::string_view variant, const Value& value, const Value& where,
              Operand width);

} // namespace coalescope::cuda
