#pragma once

#include "model/memory/request.h"

#include <vector>

namespace coalescope {

enum class Confidence { Measured, Documented, Assumed, TeachingModel };

std::string_view nameOf(Confidence confidence);

/// A rule in words, and why we believe it.
struct Evidence {
    std::string rule;
    Confidence confidence = Confidence::Assumed;
    std::string source; ///< the hardware measured, the document, or the reason for the assumption
    std::string measuredOn; ///< the GPU, for a measured rule

    /// "measured on H100", "documented" or "assumed".
    std::string badge() const;
};

/// The lanes of a warp that the hardware serves together, in the order of their turns.
using LaneGroups = std::vector<LaneMask>;

/// How global and local memory turn a request into transactions.
struct TransferRule {
    enum class Family {
        Strict, ///< a group in perfect order shares a segment; otherwise each lane pays alone
        Shrinking, ///< segments serve whichever lanes fall in them, and shrink to the half in use
        Blocks ///< each distinct aligned block moves once per group
    };

    Family family = Family::Blocks;
    int blockBytes = 32; ///< the block; for the other families, the smallest transaction
    LaneGroups groups;
    Evidence evidence;
};

/// How shared and constant memory turn a request into wavefronts.
struct BankRule {
    enum class Family {
        OneBroadcast, ///< a pass shares one word among lanes, and serves one lane in each other bank
        Multicast, ///< a pass serves one row of each bank, to any number of lanes
        PerAddress, ///< lanes share a pass only on the very same address
        PerLane, ///< lanes never share
        Constant ///< there are no banks: one address a pass
    };

    Family family = Family::Multicast;
    int banks = 32;
    int bankBytes = 4; ///< consecutive bytes that lie in one bank
    int rowBytes = 128; ///< the bytes that the banks can deliver in one pass
    LaneGroups groups;
    LaneGroups mergedGroups; ///< used instead when neighbouring lanes read in pairs; empty if they never merge
    bool emptyGroupsCost = false;
    Evidence evidence;
};

/// An entry of an architecture's rule table. The first entry that matches an instruction decides.
template <typename Rule>
struct RuleCase {
    std::vector<Space> spaces;
    std::vector<Operation> operations;
    std::vector<int> widths;
    bool matrix = false;
    std::optional<bool> l1; ///< only in this L1 mode
    std::optional<int> bankBytes; ///< only in this bank mode
    Rule rule;
};

struct CacheLevel {
    std::uint64_t capacity = 0; ///< 0: there is no such cache
    int lineBytes = 128;
    int sectorBytes = 32;
};

/// The switches that some generations have. An empty one is the hardware's default.
struct Modes {
    std::optional<bool> l1;
    std::optional<int> bankBytes;

    bool operator==(const Modes&) const = default;
};

/// One GPU in one mode. docs/architectures.md describes the file it is read from.
struct Architecture {
    std::string id; ///< "sm_90"
    std::string generation; ///< "Hopper"
    std::string product; ///< "H100"
    std::string version; ///< "CC 9.0"
    std::vector<std::string> aliases;
    std::vector<std::string> otherProducts; ///< names that are accepted but not listed
    std::string shortName; ///< names its bar in the chart of generations; empty if another GPU stands for it
    int warpSize = 32;
    int lineBytes = 128; ///< the cache line, or the largest segment where there is no cache
    int cudaArch = 0; ///< the value of __CUDA_ARCH__; 0 on AMD
    int maxBlockThreads = 1024;
    std::uint64_t sharedBytes = 0; ///< the most that one block can have
    std::uint64_t constantBytes = 0; ///< 0: constant data is read as global memory

    bool isTeachingModel = false; ///< no such GPU was built: its sizes are small enough to count by eye
    bool movesUnaligned = false; ///< a wide global access need not be aligned to its width

    bool l1Switch = false; ///< the compiler can choose whether global loads use L1
    bool l1 = false; ///< global loads use L1
    std::vector<int> bankModes; ///< the bank widths to choose from; the first is the default
    int bankBytes = 4;
    CacheLevel l1Cache;
    CacheLevel l2Cache;

    std::vector<RuleCase<TransferRule>> transferRules;
    std::vector<RuleCase<BankRule>> bankRules;

    /// Null when this GPU has no such instruction, or the instruction belongs to the other table.
    const TransferRule* transferRule(const Instruction& instruction) const;
    const BankRule* bankRule(const Instruction& instruction) const;
    bool supports(const Instruction& instruction) const;
    /// The widest single instruction, in bytes per lane; 0 if there is none.
    int maxWidth(Space space, Operation operation) const;

    /// Whether there is an L1 switch, and it picks another rule.
    bool l1ChangesCounts() const;
    /// Throws InputError for a mode that this GPU does not have.
    Architecture withModes(const Modes& modes) const;
    /// Those of `modes` that this GPU can switch.
    Modes applicable(const Modes& modes) const;

    /// "Hopper (H100) · sm_90".
    std::string title() const;
    /// "Fermi · CC 2.0, through L1".
    std::string caption() const;
};

} // namespace coalescope
