#pragma once

#include "model/support/hash.h"

#include <array>
#include <cstdint>

namespace coalescope {

/// Numbers the distinct keys of one request in order of first appearance, without allocating.
template <int Capacity>
class DistinctKeys {
public:
    struct Entry {
        int index;
        bool isNew;
    };

    Entry insert(std::uint64_t key)
    {
        // A key whose bit is clear is new, which spares most of the searches.
        const std::uint64_t hash = slotOfHash(mixed(0, key), 9);
        std::uint64_t& word = m_seen[hash / 64];
        const std::uint64_t bit = std::uint64_t{1} << hash % 64;
        if (!(word & bit)) {
            word |= bit;
        } else {
            for (int i = m_size - 1; i >= 0; --i) {
                if (m_keys[i] == key)
                    return {i, false};
            }
        }
        m_keys[m_size] = key;
        return {m_size++, true};
    }

    int size() const { return m_size; }
    std::uint64_t operator[](int index) const { return m_keys[index]; }

private:
    std::array<std::uint64_t, Capacity> m_keys;
    std::array<std::uint64_t, 8> m_seen{};
    int m_size = 0;
};

} // namespace coalescope
