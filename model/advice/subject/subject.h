#pragma once

#include "model/advice/subject/code.h"
#include "model/advice/subject/rewrite.h"
#include "model/advice/subject/sample.h"

namespace coalescope::advice {

/// A rewrite, with the words for it.
struct Change {
    std::string title;
    Rewrite rewrite;
    std::string memoryUnit; ///< what `rewrite.memoryBytes` is for, such as "element"; empty for a block
    std::map<std::string, std::int64_t> memoryParts; ///< of several changes in one, the bytes for each unit

    /// The bytes added for each unit, without those that are 0.
    std::map<std::string, std::int64_t> memory() const;
    /// This change, then one that was made to its result.
    Change then(const Change& next) const;
};

/// A kernel or pattern that is to be rewritten. Its accesses are as written, never merged.
class Subject {
public:
    /// Throws InputError.
    Subject(UserInput input, const Architecture& gpu, const Job& job);

    const UserInput& input() const { return m_input; }
    bool isPattern() const { return m_code.isIndex(); }
    const Architecture& gpu() const { return *kernel().gpu; }
    const Job& job() const { return m_job; }
    const Kernel& kernel() const { return m_translation.kernel; }
    const Code& code() const { return m_code; }
    const Sample& sample() const;

    /// Throws InputError unless just one array has this name.
    int arrayNamed(const std::string& name) const;
    const ArrayInfo& array(int index) const { return kernel().arrays[index]; }
    /// Null for a pattern's array, and one that a fragment never declares.
    const Node* declarationOf(int array) const { return m_translation.arrayDeclarations[array]; }
    int widestAccess(int array) const;
    bool mayReach(const AccessSite& site, int array) const;

    /// The same input with another source or index. Throws InputError if that does not compile or fit the GPU.
    Subject with(const std::string& text) const;
    Footprint footprint(const Moves& moves, bool thorough = true) const;
    /// Throws InputError unless, in the sampled warps, each thread of `after` touches the data that it touches here.
    /// The `watched` array is one whose rewrite is right only for some addresses: all of its accesses must be seen.
    void confirm(const Subject& after, const Moves& moves, const Moves& afterMoves, std::optional<int> watched) const;
    /// Those of the moves that a host would see.
    std::map<std::string, proof::DataMove> outsideOfBlock(const Moves& moves) const;
    /// Throws InputError if the footprint misses an access that may be to this array.
    void requireSeen(const Footprint& footprint, int array) const;

private:
    UserInput m_input;
    Job m_job;
    Translation m_translation;
    Code m_code;
    mutable std::optional<Sample> m_sample;
};

Kernel compiled(const UserInput& input, const Architecture& gpu);
/// A kernel's source or a pattern's index.
const std::string& textOf(const UserInput& input);
/// 0 where the size is not declared.
std::int64_t elementsOf(const ArrayInfo& array);
/// The largest power of two that divides the size of an element.
int grainOf(const ArrayInfo& array);

/// The result of the first attempt that is not refused. Throws the last refusal.
Change firstThatHolds(const std::vector<std::function<Change()>>& attempts);

} // namespace coalescope::advice
