#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <optional>
#include <string_view>

namespace coalescope::cuda {

/// Finds what a call means, in this order: a constructor, an object's `operator()`, a member function, a function of
/// the source, one of the Library, and at last a function that is not known.
class Calls {
public:
    explicit Calls(Lowering& parts);

    Value call(CallNode node);
    /// `given` are the template arguments. Nothing if neither the object's type nor a base has such a function.
    std::optional<Value> callMethod(const Value& object, std::string_view name, const Symbols& given,
                                    const Values& arguments, const Node& node);
    /// A function of a library or a header. Its arguments are evaluated; what it does with them is not known.
    Value unknownCall(std::string_view name, const Values& arguments, const Node& node);
    Value lambda(LambdaNode node);

private:
    Value callMember(CallNode node, MemberNode callee);
    Value callObject(CallNode node, const Values& arguments);
    Value callFunction(CallNode node, const Values& arguments);
    const Type* ownerOf(const Node& function);
    void doubtVirtualCall(const Value& object, std::string_view name, const Node& node);
    void giveAway(const Value& pointer, Operand why, std::string_view function);
    void forgetArguments(CallNode node, const Values& arguments);

    TypeTable& m_types;
    const Mode& m_mode;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    Globals& m_globals;
    Effects& m_effects;
    Names& m_names;
    TypeResolver& m_typeResolver;
    Templates& m_templates;
    Overloads& m_overloads;
    Unknowns& m_unknowns;
    Arrays& m_arrays;
    MemoryAccesses& m_accesses;
    Places& m_places;
    Dataflow& m_dataflow;
    HostRules* m_host; ///< null in device code
    Library& m_library;
    Expressions& m_expressions;
    Initializers& m_initializers;
    Inliner& m_inliner;
};

} // namespace coalescope::cuda
