// Splits PTX text into statements and operands, without giving them a meaning. The CUDA front end uses it for inline
// assembly.

#pragma once

#include "model/program/ir/scalar.h"

#include <optional>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

/// One PTX instruction, split into its words: `@!p ld.global.v2.f32 {%0, %1}, [%2 + 16]`. It views the text.
struct Statement {
    std::string_view guard; ///< the predicate after `@`, without a `!`; empty if there is none
    bool isGuardNegated = false;
    std::string_view opcode; ///< "ld.global.v2.f32"; empty for a directive
    std::vector<std::string_view> qualifiers; ///< the parts of the opcode, with its name first
    std::vector<std::string_view> operands; ///< at least one, which may be empty

    std::string_view name() const { return qualifiers.front(); }
    /// Whether the opcode has one of these words, which have a space between each two.
    bool has(std::string_view words) const;
    bool hasAddress() const;
    /// The type in the opcode, as an integer of its size. Nothing for a type that is not followed.
    std::optional<ir::Scalar> type() const;
    /// The 4 of `.v4` or `.x4`, for that letter; 1 if there is none.
    int count(char letter) const;
    /// The registers of the first operand.
    std::vector<std::string_view> results() const;
};

/// The code on one line, with a space for each comment.
std::string withoutComments(std::string_view code);
/// The statements of code that has no comments. Labels, and braces around statements, are passed over.
std::vector<Statement> statementsOf(std::string_view code);
/// `{%0, %1}` names two.
std::vector<std::string_view> registersOf(std::string_view operand);
/// The terms of an address such as `[%1 + 16]`.
std::vector<std::string_view> termsOfAddress(std::string_view operand);

} // namespace coalescope::ptx
