#pragma once

#include "model/program/ir/kernel.h"

#include <cstdint>
#include <set>

namespace coalescope::ir {

/// The parameters that a value was computed from: parameter i is bit i mod 64.
using Taint = std::uint64_t;

/// The names that the user can set, as one compilation comes upon them.
class Parameters {
public:
    /// `defaults` are the source's own, from its `// launch:` line.
    Parameters(const std::map<std::string, std::string>& values, const std::map<std::string, std::string>& defaults);

    /// What was set for a name; null if nothing was.
    const std::string* given(std::string_view name) const;
    /// Throws InputError if what was set is no whole number.
    std::optional<std::int64_t> givenInteger(std::string_view name);
    const Parameter* find(std::string_view name) const;

    /// Adds a parameter, or replaces the one of its name. It is listed once `use` has seen the returned taint.
    Taint add(const Parameter& parameter);
    /// The taint of a name whose value may turn out to be a parameter.
    Taint taintOf(std::string_view name);
    /// A name that may be set, though it is not worth listing.
    void allow(std::string_view name);
    void use(Taint taint) { m_used |= taint; }
    /// These parameters reach an address, a size or a condition.
    void affect(Taint taint) { m_affecting |= taint; }

    /// Throws InputError if a value cannot be used.
    std::vector<Parameter> list() const;
    /// A complaint if the user set a name that is no parameter; otherwise empty.
    std::string unusedValue(const std::vector<Parameter>& parameters) const;

private:
    struct Entry {
        Taint taint = 0;
        std::size_t order = 0;
        std::optional<Parameter> parameter;
    };

    Entry& entry(std::string_view name);

    std::map<std::string, std::string, std::less<>> m_values;
    std::vector<std::string> m_userNames;
    std::map<std::string, Entry, std::less<>> m_entries;
    std::set<std::string, std::less<>> m_allowed;
    std::string m_refusal; ///< kept, because errors in host code are passed over
    Taint m_used = 0;
    Taint m_affecting = 0;
};

/// A plausible value for an integer of this name in this launch.
std::int64_t inventedValue(std::string_view name, const Dim3& grid, const Dim3& block);
/// Whether a name is written as macros are.
bool isUpperCase(std::string_view name);

} // namespace coalescope::ir
