#pragma once

#include "model/workloads/workload.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

// Our counts, sorted and summed as Nsight Compute does it.
namespace coalescope::profiling {

/// The profiler counts `ldmatrix`, `stmatrix` and `cp.async` apart from plain loads and stores. A mask.
enum Form : unsigned { Plain = 1, Matrix = 2, AsyncCopy = 4, AnyForm = 7 };

enum class Measure {
    Requests,
    Sectors, ///< that L1 looks up; lanes that take turns at an atomic look theirs up again
    AddressedSectors, ///< that the addresses lie in
    ExcessSectors,
    Bytes,
    SectorsPerRequest,
    BytesPerSector,
    PercentUsed,
    Wavefronts,
    Conflicts
};

/// What one of the profiler's numbers counts.
struct Quantity {
    Measure measure = Measure::Requests;
    Space space = Space::Global;
    std::optional<Operation> operation; ///< nothing: all
    unsigned forms = AnyForm;

    bool covers(Space otherSpace, Operation otherOperation, Form form) const;
    bool isRatio() const;
    /// "shared load wavefronts".
    std::string title() const;
    double valueIn(const Counts& counts) const;
    bool operator==(const Quantity&) const = default;
};

struct PredictedAccess {
    const AccessReport* report = nullptr;
    Form form = Plain;

    bool isIn(const Quantity& quantity) const;
};

/// Those that made requests. They point into `report`.
std::vector<PredictedAccess> predictedAccesses(const Workload& workload, const Report& report);
Counts sumOf(std::span<const PredictedAccess> accesses, const Quantity& quantity);
/// The same once the compiler has joined adjacent accesses; nothing if that is not known or was counted anyway.
std::optional<Counts> joinedSumOf(std::span<const PredictedAccess> accesses, const Quantity& quantity,
                                  const Report& report);

} // namespace coalescope::profiling
