#pragma once

#include "model/support/dim3.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace coalescope {

/// What an array holds, so that values loaded from it are known.
struct ArrayContents {
    enum class Kind { Formula, Random, List };

    Kind kind = Kind::Formula;
    std::string formula; ///< a C expression of the element index `i`
    std::uint64_t seed = 1;
    std::int64_t low = 0; ///< random values run from `low` to `high`, inclusive
    std::int64_t high = 255;
    std::vector<std::int64_t> values; ///< elements past the list are unknown

    bool operator==(const ArrayContents&) const = default;
};

/// The text of each header, by its path from the source's folder or from an include folder.
using Headers = std::map<std::string, std::string>;

/// What a compiler is given besides the source.
struct SourceContext {
    Headers headers;
    std::map<std::string, std::string> defines; ///< as with `-D`

    bool operator==(const SourceContext&) const = default;
};

/// The user's choices about a source. Whatever is left empty is taken from the source, or invented and flagged.
struct KernelOptions {
    std::string kernelName;
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::map<std::string, std::string> values; ///< by parameter name: an integer, or a type for a type parameter
    std::map<std::string, ArrayContents> contents; ///< by array name
    bool merge = false;
    SourceContext context;
    std::map<std::string, std::string> shapes; ///< by array name: how to draw it, as "16x32". They change no count
    std::map<std::string, std::string> relayouts; ///< by array name, as `parseRelayout` reads them
    std::optional<std::uint64_t> dynamicSharedBytes;
    /// Only for a proof: the program then computes all that the kernel stores. An argument that nothing gives a value
    /// stays a symbol, unless it is named here.
    std::optional<std::set<std::string>> keepsValuesWith;

    bool operator==(const KernelOptions&) const = default;
};

} // namespace coalescope
