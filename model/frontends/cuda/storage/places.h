#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"

#include <cstdint>
#include <optional>

namespace coalescope::cuda {

/// Lvalues, and reading and writing them. A place is in a per-thread variable, whose value is followed and costs
/// nothing, or in memory, where each use is a request. A value in memory is unknown, unless the array has contents or
/// the block has stored it in shared memory.
class Places {
public:
    explicit Places(Storage& parts);

    static Value lvalue(const Type* type, Operand address, const Node& source);
    /// The place of this type that starts `offset` bytes into another.
    Value part(Value whole, const Type* type, std::int64_t offset);
    Value field(const Value& object, const Field& field, const Node& node);
    Value dereference(const Value& pointer, const Node& node);
    /// Of an lvalue, or of what a pointer points to.
    bool isInMemory(const Value& value) const;

    /// A new variable, which lives in the construct at `depth` or else in the current one.
    Value temporary(const Type* type, const Node& source, std::optional<int> depth = {});
    /// A new variable that holds an rvalue.
    Value copyOf(const Value& value, const Node& source);
    Value unknownValue(const Type* type, const Node& source, Operand why);
    /// Makes unknown the variables that an address may be in.
    void clobber(Operand address, Operand why);

    /// The rvalue of anything. An array gives a pointer, and a struct in memory a temporary.
    Value load(const Value& value);
    /// `value` has the type of `target`, and is not in memory.
    void store(const Value& target, const Value& value);

    // One scalar of an lvalue. These make no request.
    Operand fetch(const Value& place, const Leaf& leaf);
    void put(const Value& place, const Leaf& leaf, Operand value);
    /// The first scalar of an rvalue: enough to pass on why it is unknown.
    Operand sampleOf(const Value& value) { return value.isLvalue ? fetch(value, {}) : value.operand; }

private:
    int causeOfLoad(const Value& place);
    Operand fromContents(int array, const Value& place, Operand address, Scalar type, Operand otherwise);

    TypeTable& m_types;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Unknowns& m_unknowns;
    Arrays& m_arrays;
    Contents& m_contents;
    MemoryAccesses& m_accesses;
    Dataflow& m_dataflow;
};

} // namespace coalescope::cuda
