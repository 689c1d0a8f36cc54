#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace coalescope::cuda {

/// C's operators on numbers and pointers, and the search for a struct's own.
class Operators {
public:
    explicit Operators(Lowering& parts);

    Value unary(UnaryNode node);
    Value binary(BinaryNode node);
    Value assign(AssignNode node);

    /// An arithmetic or comparison operator on two rvalues.
    Value arithmetic(std::string_view text, Value left, Value right, const Node& node);
    /// The same where at least one is a pointer.
    Value pointerArithmetic(std::string_view text, const Value& left, const Value& right, const Node& node);
    /// Calls the `operator` function that takes these operands. Nothing if there is none.
    std::optional<Value> overloaded(std::string_view text, const Values& operands, const Node& node);

private:
    Value addressOf(UnaryNode node);
    Value logical(BinaryNode node);
    Value integer(std::int64_t value) const;
    Value unknownArithmetic(std::string_view text, const Value& left, const Value& right, const Node& node);

    TypeTable& m_types;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    Globals& m_globals;
    Overloads& m_overloads;
    Unknowns& m_unknowns;
    MemoryAccesses& m_accesses;
    Places& m_places;
    Dataflow& m_dataflow;
    HostRules* m_host; ///< null in device code
    Identifiers& m_identifiers;
    Expressions& m_expressions;
    Conversions& m_conversions;
    Calls& m_calls;
    Inliner& m_inliner;
};

} // namespace coalescope::cuda
