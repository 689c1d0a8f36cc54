// The table of input types. The window and the command line never ask which kind an input is: they ask its row what
// it can do.

#pragma once

#include "model/workloads/workload.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace coalescope::cuda {
struct Translation;
} // namespace coalescope::cuda

namespace coalescope {

/// For an input that is CUDA text, which a fix can rewrite.
struct InputCode {
    const std::string& (*text)(const UserInput& input);
    void (*setText)(UserInput& input, const std::string& text);
    /// Throws InputError.
    cuda::Translation (*translate)(const UserInput& input, const Architecture& gpu);
};

/// For an input that can be moved as a whole, which a sweep calls "base".
struct InputBase {
    std::int64_t (*value)(const UserInput& input);
    void (*setValue)(UserInput& input, std::int64_t bytes);
    int (*alignment)(const UserInput& input);
};

struct InputType {
    InputKind kind;
    std::string_view title;

    /// One access, whose lanes can be dragged. Any other input is a program of many accesses that can be played.
    bool isOneAccess = false;
    bool hasIndex = false; ///< `UserInput::pattern` holds it
    bool hasSource = false; ///< `UserInput::source` holds it
    bool hasTile = false; ///< `UserInput::tile` holds it
    /// Its requests were recorded: they go by number, and are known only as far as the file has been read.
    bool isRecorded = false;

    const InputCode* code = nullptr;
    const InputBase* base = nullptr;

    /// Throws InputError.
    std::shared_ptr<const Workload> (*prepare)(const UserInput& input, const Architecture& gpu) = nullptr;
    /// The file that it came from; empty if none.
    std::string (*file)(const UserInput& input) = [](const UserInput&) { return std::string(); };
    /// Gives an input that is still blank something that works.
    void (*start)(UserInput& input) = [](UserInput&) { };
    /// What is shown of it as a table of lanes: the whole block if it `isOneAccess`, and otherwise the request.
    LanesInput (*asLanes)(const UserInput& input, const Workload& workload, const Shown& shown) = nullptr;

    /// Gives an array another layout, or with an empty text its own again. Null if the input cannot take one.
    void (*setRelayout)(UserInput& input, const std::string& array, const std::string& how) = nullptr;

    bool canBeSwept() const { return hasSource || base; }
    /// Its source is PTX, which no fix can rewrite.
    bool isCompiled() const { return hasSource && !code; }
};

/// In the order of InputKind.
std::span<const InputType> inputTypes();
const InputType& typeOf(InputKind kind);
const InputType& typeOf(const UserInput& input);

/// Throws InputError.
std::shared_ptr<const Workload> prepareWorkload(const UserInput& input, const GpuChoice& gpu);

} // namespace coalescope
