// A diagnosis says in words why a served request costs what it does. It looks for a shape in the addresses, such as a
// stride or an offset, and takes all its numbers from the Service. transferdiagnosis.cpp knows the causes in global
// memory, and bankdiagnosis.cpp those in shared memory.

#pragma once

#include "model/memory/service.h"

namespace coalescope {

enum class Verdict {
    Ideal,
    Fair, ///< no layout of these lanes would cost less, yet bytes are wasted
    Poor
};

enum class Cause {
    None,
    NoLanes,
    Misaligned,
    Strided,
    OutOfOrder,
    Scattered,
    Broadcast,
    PartlyIdle,
    NarrowWords,
    RepeatedAtomic,
    DivergentOffsets,
    Conflict,
    RequiredPasses
};

std::string_view nameOf(Cause cause);

/// What a request costs and why, in plain words.
struct Diagnosis {
    Verdict verdict = Verdict::Ideal;
    Cause cause = Cause::None;
    std::string headline; ///< "5 sectors where 4 would do"
    std::string summary; ///< "Misaligned by 4 bytes · 128 B used of 160 B moved"
    std::string why;
    std::string badge; ///< "misaligned", "8-way"
    LaneMask culprits = 0; ///< the lanes that `why` names
};

/// Addresses in the text are relative to `origin`.
Diagnosis diagnose(const Service& service, Address origin = 0);

/// What this rule's cost is counted in: "sector", "line", "transaction" or "wavefront".
std::string_view costUnit(const Service& service);
std::string_view costUnit(const Architecture& gpu, const Instruction& instruction);
/// "5 sectors · 160 B moved · 80%" or "8 wavefronts · 7 conflicts".
std::string costLine(const Service& service);
/// "half-warp", "quarter-warp" or "lane group".
std::string_view groupNoun(const LaneGroups& groups, int warpSize);
/// The lane groups that the hardware used.
const LaneGroups& groupsOf(const Service& service);
/// The most passes that one lane group needs: the N of an N-way conflict.
int conflictWays(const Service& service);
int banksUsed(const Service& service);

Diagnosis diagnoseTransfers(const Service& service, Address origin);
Diagnosis diagnoseBanks(const Service& service);

/// The distance in bytes from each active lane to the next lane, if it is the same throughout.
std::optional<std::int64_t> evenStride(const Request& request);
/// The active lanes' distinct addresses, ascending.
std::vector<Address> distinctAddresses(const Request& request);

} // namespace coalescope
