#include "model/scenario/inputforms.h"

#include "model/scenario/inputjson.h"
#include "model/scenario/tilejson.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cassert>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

namespace {

template <auto... Members>
void copyMembers(const UserInput& from, UserInput& to)
{
    ((to.*Members = from.*Members), ...);
}

constexpr std::array inputFormTable{
    InputForm{InputKind::Pattern, "pattern", copyMembers<&UserInput::pattern, &UserInput::patternOptions>,
              &UserInput::patternOptions, patternJson, readPattern},
    InputForm{InputKind::Lanes, "lanes", copyMembers<&UserInput::lanes>, nullptr, lanesJson, readLanes},
    InputForm{InputKind::Tile, "tile", copyMembers<&UserInput::tile>, nullptr, tileJson, readTile},
    InputForm{InputKind::Kernel, "kernel", copyMembers<&UserInput::source, &UserInput::kernelOptions>,
              &UserInput::kernelOptions, kernelJson, readKernel},
    InputForm{InputKind::Trace, "trace", copyMembers<&UserInput::trace>, nullptr, traceJson, readTrace},
};

const InputForm& formOf(InputKind kind)
{
    const InputForm& form = inputFormTable.at(static_cast<std::size_t>(kind));
    assert(form.kind == kind);
    return form;
}

/// An input without a launch answers with the pattern's, which is what it last had.
KernelOptions UserInput::* optionsOf(InputKind kind)
{
    return formOf(kind).options ? formOf(kind).options : &UserInput::patternOptions;
}

} // namespace

std::span<const InputForm> inputForms()
{
    return inputFormTable;
}

std::string_view nameOf(InputKind kind)
{
    return formOf(kind).id;
}

bool UserInput::hasLaunch() const
{
    return formOf(kind).options != nullptr;
}

KernelOptions& UserInput::options()
{
    return this->*optionsOf(kind);
}

const KernelOptions& UserInput::options() const
{
    return this->*optionsOf(kind);
}

UserInput UserInput::only(InputKind kept) const
{
    UserInput alone{.kind = kept};
    formOf(kept).copy(*this, alone);
    return alone;
}

void writeInput(Json& object, const UserInput& input, const std::string& folder)
{
    object["input"] = nameOf(input.kind);
    for (const InputForm& form : inputForms()) {
        if (form.kind == input.kind || input.only(form.kind) != UserInput{.kind = form.kind})
            object[std::string(form.id)] = form.write(input, folder);
    }
}

UserInput readInput(const JsonField& object)
{
    std::vector<std::string_view> ids;
    for (const InputForm& form : inputForms())
        ids.push_back(form.id);
    UserInput input{.kind = InputKind{object["input"].choice(ids)}};
    for (const InputForm& form : inputForms()) {
        // The one in use must be there.
        if (const auto part = form.kind == input.kind ? std::optional(object[form.id]) : object.find(form.id))
            form.read(*part, input);
    }
    return input;
}

} // namespace coalescope
