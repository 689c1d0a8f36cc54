#pragma once

#include "model/frontends/ptx/lower/arguments.h"
#include "model/program/ir/kerneloptions.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace coalescope::ptx {

/// The arrays that the kernel mentions, where they lie, and what is known of their values.
class Arrays {
public:
    struct Entry {
        ArrayInfo info;
        Operand address = {}; ///< in its own space
        bool isDynamic = false; ///< `.extern .shared`
        bool isWritten = false;
        const Variable* variable = nullptr; ///< null for what an argument points to
    };

    Arrays(const Module& module, const Body& body, const Pointers& pointers, Arguments& arguments,
           const KernelOptions& options, Builder& builder);

    const Entry& operator[](int index) const { return m_entries[index]; }
    int size() const { return static_cast<int>(m_entries.size()); }
    /// Null for an argument that is no pointer.
    const Entry* find(const Root& root) const;
    /// The spaces that a generic address may be in.
    std::set<Space> spacesOf(const Term& address) const;
    /// -1 unless there is just one that the address can be in.
    int arrayOf(const Term& address, Space space) const;
    /// By those of a fixed size.
    std::uint64_t bytesUsed(Space space) const { return m_bytesUsed.at(static_cast<std::size_t>(space)); }

private:
    struct Usage {
        std::optional<DataType> narrowest;
        bool isWritten = false;
    };

    std::map<Root, Usage> usagesIn(const Body& body) const;
    void placeVariable(Entry& entry, const Variable& variable, const KernelOptions& options);

    const Pointers& m_pointers;
    std::vector<Entry> m_entries;
    std::map<Root, int> m_indices;
    std::array<std::uint64_t, allSpaces.size()> m_bytesUsed{};
};

} // namespace coalescope::ptx
