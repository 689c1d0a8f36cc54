#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <optional>

namespace coalescope::cuda {

/// Converts a value to another type. The result is an rvalue, so a value in memory is loaded on the way.
class Conversions {
public:
    explicit Conversions(Lowering& parts);

    Value convert(const Value& value, const Type* to, const Node& node) { return convert(value, to, node, false); }
    /// As in a cast, which may also use an `explicit` conversion function.
    Value convertExplicitly(const Value& value, const Type* to, const Node& node)
    {
        return convert(value, to, node, true);
    }
    /// For a struct in arithmetic. Nothing if it has no conversion function.
    std::optional<Value> toAnyScalar(const Value& object, const Node& node)
    {
        return byFunction(object, nullptr, node, false);
    }

private:
    Value convert(Value value, const Type* to, const Node& node, bool isExplicit);
    std::optional<Value> byFunction(const Value& object, const Type* to, const Node& node, bool isExplicit);

    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Overloads& m_overloads;
    Unknowns& m_unknowns;
    Places& m_places;
    Dataflow& m_dataflow;
    HostRules* m_host; ///< null in device code
    Initializers& m_initializers;
    Inliner& m_inliner;
};

} // namespace coalescope::cuda
