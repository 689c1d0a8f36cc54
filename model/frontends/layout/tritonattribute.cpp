#include "model/frontends/layout/tritonattribute.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace coalescope::layout {

const Attribute& Attribute::operator[](std::string_view key) const
{
    const auto found = fields.find(key);
    if (found == fields.end())
        refuse(fmt::format("{} needs its {}", word.text, key));
    return *found->second;
}

std::int64_t Attribute::numberOr(std::string_view key, std::int64_t otherwise) const
{
    return fields.contains(key) ? (*this)[key].number : otherwise;
}

void Attribute::allowOnly(std::string_view keys) const
{
    for (const auto& [key, value] : fields) {
        const auto isSplit = [](const std::shared_ptr<const Attribute>& item) { return item->number != 1; };
        if (isOneOf(key, "CTAsPerCGA CTASplitNum CGALayout block")) {
            if (std::any_of(value->items.begin(), value->items.end(), isSplit))
                value->refuse("a layout over several CTAs is not read: give that of one");
        } else if (key != "CTAOrder" && !isOneOf(key, keys)) {
            value->refuse(fmt::format("{} has no field {} that is read here", word.text, key));
        }
    }
}

std::int64_t Attribute::powerOfTwo() const
{
    if (word.kind != Word::Kind::Number || number > mostTileElements
        || !std::has_single_bit(static_cast<std::uint64_t>(number)))
        refuse("this must be a power of two, up to " + grouped(mostTileElements));
    return number;
}

Extents Attribute::powersOfTwo(std::size_t count) const
{
    if (items.size() != count)
        refuse("this must list " + counted(count, "number"));
    Extents numbers;
    for (const auto& item : items)
        numbers.push_back(item->powerOfTwo());
    return numbers;
}

Extents Attribute::order(std::size_t rank) const
{
    Extents axes;
    for (const auto& item : items)
        axes.push_back(item->number);
    const Extents all = rowMajorOrder(rank);
    if (!std::is_permutation(axes.begin(), axes.end(), all.begin(), all.end()))
        refuse(fmt::format("the order must name each of the shape's {} once, from 0", counted(rank, "axis", "axes")));
    return axes;
}

} // namespace coalescope::layout
