#pragma once

#include "model/support/hash.h"

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace coalescope::tracing {

/// Things are told apart by a 64-bit hash alone: among a million, two collide once in 30 million traces.
inline std::uint64_t hashOf(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

/// A map from hashes to small numbers, without an allocation for each entry.
class HashIndex {
public:
    std::size_t size() const { return m_size; }

    std::uint32_t* find(std::uint64_t hash)
    {
        Slot& slot = m_slots[slotOf(hash)];
        return slot.used ? &slot.value : nullptr;
    }

    const std::uint32_t* find(std::uint64_t hash) const
    {
        const Slot& slot = m_slots[slotOf(hash)];
        return slot.used ? &slot.value : nullptr;
    }

    std::uint32_t& set(std::uint64_t hash, std::size_t value)
    {
        if (2 * m_size >= m_slots.size()) {
            std::vector<Slot> old(2 * m_slots.size());
            old.swap(m_slots);
            for (const Slot& slot : old) {
                if (slot.used)
                    m_slots[slotOf(slot.hash)] = slot;
            }
        }
        Slot& slot = m_slots[slotOf(hash)];
        m_size += !slot.used;
        slot = {hash, static_cast<std::uint32_t>(value), true};
        return slot.value;
    }

private:
    struct Slot {
        std::uint64_t hash = 0;
        std::uint32_t value = 0;
        bool used = false;
    };

    std::size_t slotOf(std::uint64_t hash) const
    {
        const std::size_t last = m_slots.size() - 1;
        std::size_t at = hash & last;
        while (m_slots[at].used && m_slots[at].hash != hash)
            at = (at + 1) & last;
        return at;
    }

    std::vector<Slot> m_slots = std::vector<Slot>(16);
    std::size_t m_size = 0;
};

} // namespace coalescope::tracing
