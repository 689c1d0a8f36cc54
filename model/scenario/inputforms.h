#pragma once

#include "model/json/jsonfield.h"
#include "model/scenario/scenario.h"

#include <span>
#include <string>
#include <string_view>

namespace coalescope {

/// How one kind of input is kept in a UserInput and in a file. What can be done with it is in workloads/inputtypes.h.
struct InputForm {
    InputKind kind;
    std::string_view id; ///< its name and its key in a file
    /// Copies the members of UserInput that are this kind's, but for a tie to a source file.
    void (*copy)(const UserInput& from, UserInput& to);
    KernelOptions UserInput::* options; ///< null if it has no launch
    /// Paths become relative to `folder`.
    Json (*write)(const UserInput& input, const std::string& folder);
    void (*read)(const JsonField& object, UserInput& input);
};

/// In the order of InputKind.
std::span<const InputForm> inputForms();

/// Adds "input" and an object for each kind of input that holds something.
void writeInput(Json& object, const UserInput& input, const std::string& folder);
UserInput readInput(const JsonField& object);

} // namespace coalescope
