// The words that the language and its usual headers give a meaning to.

#pragma once

#include "model/frontends/cuda/syntax/node.h"
#include "model/program/ir/scalar.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace coalescope::cuda {

constexpr std::string_view alignmentWords = "__align__ alignas __builtin_align__";
constexpr std::string_view attributeWords = "__attribute__ __declspec __launch_bounds__ __cluster_dims__ __maxnreg__";

/// The flags of a word such as `const` that may stand before a type; nothing for any other word.
std::optional<std::uint32_t> specifierFlags(std::string_view word);
/// Any word but a type's name that can begin a declaration.
bool isSpecifier(std::string_view word);
/// A word that C's own types are made of, such as `unsigned`.
bool isTypeWord(std::string_view word);

bool isBuiltInTypeName(std::string_view name);
/// The scalar behind a name such as `size_t`.
std::optional<Scalar> scalarNamed(std::string_view name);
/// "half" for "__half". Any other name is returned as it is.
std::string_view usualTypeName(std::string_view name);

} // namespace coalescope::cuda
