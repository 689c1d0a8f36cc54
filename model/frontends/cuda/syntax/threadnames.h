#pragma once

#include "model/text/words.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace coalescope::cuda {

/// What people mean by a name that they use for the thread without declaring it.
struct ThreadName {
    enum class Meaning { X, Y, Z, Lane, Warp };

    std::string_view names; ///< with a space between each two
    Meaning meaning;
    std::string_view reading; ///< for the user
};

/// Null for any other name.
inline const ThreadName* threadNameOf(std::string_view name)
{
    using enum ThreadName::Meaning;
    static constexpr std::array table{
        ThreadName{"tid tx tidx tid_x threadId thread_id threadID thread_idx local_id lid", X, "threadIdx.x"},
        ThreadName{"ty tidy tid_y", Y, "threadIdx.y"},
        ThreadName{"tz tidz tid_z", Z, "threadIdx.z"},
        ThreadName{"lane laneId laneid lane_id laneID laneIdx lane_idx", Lane, "the thread's lane in its warp"},
        ThreadName{"warp warpId warpid warp_id warpID warpIdx warp_idx wid", Warp, "the number of the thread's warp"},
    };
    const auto found
        = std::find_if(table.begin(), table.end(), [&](const ThreadName& row) { return isOneOf(name, row.names); });
    return found == table.end() ? nullptr : &*found;
}

} // namespace coalescope::cuda
