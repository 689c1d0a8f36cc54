#pragma once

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
        // Most warps walk upwards or repeat their neighbour, which needs no search.
        if (m_size == 0 || key > m_largest) {
            m_largest = key;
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
    std::uint64_t m_largest = 0;
    int m_size = 0;
};

} // namespace coalescope
