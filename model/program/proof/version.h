#pragma once

#include "model/program/ir/kernel.h"
#include "model/program/proof/termmemory.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace coalescope::proof {

/// Where the new version keeps a byte of an array of the old one, both from element 0. Negative for padding.
using DataMove = std::function<std::int64_t(std::int64_t)>;

/// One of the two kernels that are compared. It was compiled to keep its values.
struct Version {
    struct Array {
        int shared = 0; ///< its number in a Location
        DataMove move; ///< may be null
        bool mayBeWritten = false;
    };

    const Kernel& kernel;
    std::vector<Array> arrays; ///< as the kernel's
};

/// The proof cannot go on. The place is in the version that was running.
struct CannotTell : InputError {
    using InputError::InputError;
};

} // namespace coalescope::proof
