#pragma once

#include "model/frontends/layout/notations.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::layout {

/// An attribute such as `#ttg.blocked<{order = [1, 0]}>`, or one value inside it.
struct Attribute {
    Word word; ///< its name, or where a number or list starts
    std::int64_t number = 0; ///< 1 for `true`
    std::vector<std::shared_ptr<const Attribute>> items;
    std::map<std::string_view, std::shared_ptr<const Attribute>> fields;
    int depth = 0; ///< of what it holds

    // All of these throw InputError, with the place.
    const Attribute& operator[](std::string_view key) const;
    std::int64_t numberOr(std::string_view key, std::int64_t otherwise) const;
    /// Refuses any field but these, and those that describe a single CTA.
    void allowOnly(std::string_view keys) const;
    std::int64_t powerOfTwo() const;
    Extents powersOfTwo(std::size_t count) const;
    /// A list that names each of `rank` axes once.
    Extents order(std::size_t rank) const;
    [[noreturn]] void refuse(const std::string& cause) const { Cursor::fail(word, cause); }
};

/// Nothing unless the attribute is of a kind that spreads a tensor over threads. An empty shape is the layout's own.
std::optional<ThreadLayout> threadLayoutOf(const Attribute& attribute, const Extents& shape);
/// Nothing unless it is of a kind that places a tensor in shared memory.
std::optional<Layout> sharedLayoutOf(const Attribute& attribute, const LayoutContext& context);

} // namespace coalescope::layout
