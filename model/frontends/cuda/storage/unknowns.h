#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

namespace coalescope::cuda {

/// Makes unknown values. Each carries its cause, so that the user learns why an access could not be counted.
class Unknowns {
public:
    /// The cause of a value that was simply not followed.
    static constexpr int notFollowed = 0;

    explicit Unknowns(Storage& parts);

    /// `what` has a `{}` for the name. Giving contents to `arrays` would make the value known.
    int cause(const Node& node, std::string_view what, std::string_view name, const std::vector<int>& arrays = {});
    Operand because(const Node& node, std::string_view what, std::string_view name);
    /// For a variable that is declared without a value.
    Operand lackOfValue(const Node& node, std::string_view what, std::string_view name);
    Operand resultOf(const Node& call, std::string_view function)
    {
        return because(call, "the result of {}", function);
    }

private:
    Unit& m_unit;
    Program& m_program;
    Builder& m_builder;

    std::map<std::tuple<const Node*, std::string_view, std::string_view>, int> m_known;
};

} // namespace coalescope::cuda
