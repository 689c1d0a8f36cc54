#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace coalescope::cuda {

/// Memory that the kernel reaches through one name, while it is being lowered.
struct KernelArray {
    ArrayInfo info;
    const Type* element = nullptr;
    const Node* declaration = nullptr; ///< null for one that a fragment never declares
    Operand address;
    bool isRestricted = false; ///< no other name reaches it
    bool isDynamic = false; ///< `extern __shared__`
    std::optional<std::size_t> firstStore; ///< how many accesses came before it
};

/// The kernel's arrays, and where they lie. Each global array has a region of its own, far from the others, so that
/// `a[-1]` is an address. Shared and constant arrays follow one another from 0.
class Arrays {
public:
    explicit Arrays(Storage& parts);

    KernelArray& operator[](int index) { return m_all[static_cast<std::size_t>(index)]; }
    int size() const { return static_cast<int>(m_all.size()); }

    /// Returns its index. `offset` is from the allocation of a global array, and from the start of any other space.
    int add(const std::string& name, Space space, const Type* type, const Node* declaration, std::int64_t offset);
    /// The array behind a pointer argument. Returns the pointer, whose offset the user can set.
    Operand addPointee(const std::string& name, const Type* element, const Node* declaration, std::int64_t offset);
    /// A `__shared__`, `__constant__` or `__device__` variable.
    int addStatic(VariableNode declaration, const Type* type);
    /// However often a declaration is inlined, it is one array.
    std::optional<int> findStatic(VariableNode declaration, const Type* type) const;

    /// By the variables that were declared in this space.
    std::uint64_t bytesUsed(Space space) const
    {
        return static_cast<std::uint64_t>(m_bytesUsed.at(static_cast<std::size_t>(space)));
    }
    /// Puts the dynamic shared arrays behind the others, now that all are known. Returns the static bytes.
    std::uint64_t placeDynamic();

private:
    Operand addLocalParameter(const std::string& name, const Type* element, VariableNode declaration);
    Space spaceOf(VariableNode declaration) const;

    const Architecture& m_gpu;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    TypeResolver& m_typeResolver;
    Contents& m_contents;

    std::deque<KernelArray> m_all;
    std::map<std::pair<const Node*, const Type*>, int> m_static;
    std::array<std::int64_t, allSpaces.size()> m_bytesUsed{};
};

} // namespace coalescope::cuda
