#pragma once

#include "model/memory/architecture.h"

namespace coalescope {

constexpr std::string_view defaultArchitectureId = "sm_90";

/// The GPUs that ship with the program, oldest first and NVIDIA before AMD.
const std::vector<Architecture>& builtInArchitectures();

/// Understands "sm_90", "9.0", "sm_90a", "hopper" and "H100". Null if there is no such GPU.
const Architecture* findArchitecture(std::string_view name);
/// The same, but throws InputError with the known ids.
const Architecture& architectureNamed(std::string_view name);

/// Reads a user's file: a whole description, or one that `extends` a built-in GPU. Throws InputError.
Architecture architectureFromJson(std::string_view text);

/// The sizes that a user may change in a copy of an architecture.
struct ArchitectureSizes {
    int sectorBytes = 32;
    int lineBytes = 128;
    int banks = 32;
    int bankBytes = 4;
    int l1KiB = 0;
    int l2KiB = 0;

    bool operator==(const ArchitectureSizes&) const = default;
};

ArchitectureSizes sizesOf(const Architecture& gpu);
/// The text of a file that changes `base`, which is a built-in id or the text of a file, under a new name.
std::string changedCopyJson(std::string_view base, const std::string& name, const ArchitectureSizes& sizes);

} // namespace coalescope
