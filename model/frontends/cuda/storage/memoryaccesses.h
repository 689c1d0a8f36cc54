#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"
#include "model/memory/rules.h"
#include "model/program/ir/accesses.h"

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace coalescope::cuda {

/// How a memory instruction moves an lvalue, where that is not as its type says.
struct Movement {
    Operation operation = Operation::Load;
    int bytes = 0; ///< not 0: the instruction's width is fixed
    int matrices = 0;
    std::optional<Space> space;
    std::string label;
    int ordinal = 0; ///< among the instructions of one `asm`
    ActingLanes acting = ActingLanes::All;
    bool isSwapLoop = false; ///< as in Instruction
    bool isValueFollowed = false; ///< the caller says what is stored in shared memory
    int firstPart = 0; ///< among the instructions that move one fragment
};

/// The variable that a loop counts with.
struct LoopCounter {
    std::string_view name; ///< empty where there is no loop
    Value variable;
};

using LoopCounters = std::array<LoopCounter, std::tuple_size_v<CounterNames>>;

/// Turns a use of an lvalue in memory into Access steps, and keeps the log that the passes need about them.
class MemoryAccesses {
public:
    explicit MemoryAccesses(Storage& parts);

    /// One instruction, or several where the type is too wide. A per-thread variable needs none.
    void request(const Value& place, const Movement& movement);
    /// Tells the user what was assumed, if this is a pointer that the kernel was given.
    void noteNullTest(const Value& pointer, const Node& test);
    /// Whether the place is sure to be in this space.
    bool isIn(Space space, const Value& place) const;
    /// The `target` of a step that follows a value at this place through shared memory.
    int sharedTargetOf(const Value& place) const;

    /// A small struct in memory that a function gets by reference stays one access of the source, whatever the function
    /// does with its members.
    Value asOneObject(Value value);
    /// While the result lives: an index that is not constant here would be so for a compiler.
    [[nodiscard]] Override<bool> assumeUnrolled(bool unrolled)
    {
        return {m_compilerUnrolls, m_compilerUnrolls || unrolled};
    }

    /// While the result lives, accesses carry the value of this counter, if there is one.
    [[nodiscard]] Override<LoopCounters> countWith(const std::optional<LoopCounter>& counter)
    {
        return {m_counters, counter ? LoopCounters{m_counters.back(), *counter} : m_counters};
    }

    /// The Access steps so far.
    std::size_t count() const { return m_log.notes.size(); }
    /// Whether the last access is a plain one of this expression.
    bool endsWithPlainAccessOf(const Node& expression) const;
    void rollBack(std::size_t kept);
    AccessLog takeLog() { return std::move(m_log); }

private:
    void requestInEach(const std::set<Space>& spaces, const Value& place, const Movement& movement);
    void requestIn(Space space, const Value& place, const Movement& movement);
    Split splitOf(Space space, const Value& place, const Movement& movement, const Node& shown) const;
    Operand valueOf(const LoopCounter& counter);
    int touchArrays(Space space, const Value& place, Operation operation);
    int writtenIndex(Space space, const Value& place, const Movement& movement, const Node& shown, int array);

    Unit& m_unit;
    const Architecture& m_gpu;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    CallStack& m_callStack;
    Arrays& m_arrays;
    Places& m_places;

    AccessLog m_log;
    std::vector<const Node*> m_writtenNodes; ///< as `m_log.written`
    std::map<std::tuple<const Node*, const Node*, int, Space, Operation, int>, int> m_writtenIndices;
    LoopCounters m_counters;
    int m_objects = 0;
    bool m_compilerUnrolls = false;
};

} // namespace coalescope::cuda
