#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"

#include <cstdint>
#include <map>
#include <vector>

namespace coalescope::cuda {

/// The values in arrays, where the user or an initializer gives them. A load from such an array becomes steps that
/// compute the value from the address. Once the kernel has stored to the array, its values are unknown again.
class Contents {
public:
    explicit Contents(Storage& parts);

    /// For a new array. The user's contents outrank the `initial` values of its declaration.
    void prepare(int array, const std::vector<std::int64_t>& initial);
    bool has(int array) const { return m_known.contains(array); }

    /// Every scalar of a struct holds the value of its element. The result is `unknown` where the contents do not say,
    /// and `stale` once the array is overwritten.
    Operand valueAt(int array, Operand address, Scalar type, Operand unknown, Operand stale);
    /// At the end of a trip of a loop: the next trip comes after every store so far.
    void markOverwritten();

private:
    struct Known {
        ArrayContents contents;
        const Node* formula = nullptr;
        int table = -1; ///< in the program, for a list
        Value overwritten; ///< a bool variable
    };

    Operand element(int array, Operand position, Operand unknown);
    Operand formulaValue(int array, Operand position);
    Operand bitsAt(int array, Operand offset, Operand position, Scalar type, Operand unknown);

    Compilation& m_compilation;
    Unit& m_unit;
    TypeTable& m_types;
    Mode& m_mode;
    Program& m_program;
    Builder& m_builder;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CodeEvaluator& m_evaluator;
    Arrays& m_arrays;
    MemoryAccesses& m_accesses;
    Places& m_places;

    std::map<int, Known> m_known; ///< by array
};

} // namespace coalescope::cuda
