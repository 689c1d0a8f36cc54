#pragma once

#include "model/program/ir/scalar.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace coalescope::ir {

/// The integers that one block has stored in shared memory, byte by byte. A value that depends on the order in which
/// the warps run is unknown.
class SharedValues {
public:
    /// Who touches the memory, and when.
    struct Visitor {
        int warp = 0;
        int phase = 0; ///< barriers that the warp has passed
        std::uint64_t instruction = 0; ///< the same for the lanes of one store
    };

    struct Found {
        std::optional<std::int64_t> value;
        std::optional<std::uint32_t> cause; ///< why it is unknown, if it was so when it was stored
    };

    void clear() { m_bytes.clear(); }
    Found read(const Visitor& reader, std::int64_t offset, Scalar type);
    /// Returns whether it changes a value that another warp has read since the last barrier.
    bool write(const Visitor& writer, std::int64_t offset, int bytes, const Found& stored);

private:
    struct Byte {
        std::optional<std::uint8_t> value;
        std::optional<std::uint32_t> cause;
        std::optional<Visitor> writer;
        std::optional<Visitor> reader; ///< the first since a barrier
        bool hasOtherReaders = false; ///< in other warps, since that barrier
    };

    std::vector<Byte> m_bytes;
};

} // namespace coalescope::ir
