#include "model/inputs/triton/ttgir.h"

#include "model/frontends/layout/readlayout.h"
#include "model/inputs/tile/placedtile.h"
#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace coalescope {

namespace {

constexpr std::size_t longestType = 4096;
constexpr std::size_t mostLayouts = 500;

using Aliases = std::map<std::string_view, std::string_view>;

/// `tensor<32x32xf16, #blocked>` or `!ttg.memdesc<32x32xf16, #shared, #smem>`.
struct LaidType {
    bool isBuffer = false;
    std::string_view sizes; ///< "32x32xf16"
    std::string_view encoding; ///< "#blocked"
};

/// The first of a list of parts, up to a comma or a closing bracket outside any brackets.
std::string_view firstPart(std::string_view text)
{
    std::size_t end = 0;
    for (int depth = 0;
         end < std::min(text.size(), longestType) && (depth > 0 || !holdsText(",>", text.substr(end, 1))); ++end)
        depth += holdsText("<[{", text.substr(end, 1)) - holdsText(">]}", text.substr(end, 1));
    return text.substr(0, end);
}

std::vector<LaidType> typesOn(std::string_view line)
{
    std::vector<LaidType> types;
    for (std::size_t at = 0; (at = line.find('<', at)) != std::string_view::npos && types.size() < mostLayouts;) {
        const std::string_view before = line.substr(0, at++);
        // An operation that can only take a buffer leaves out the name of the type.
        const bool isBuffer = before.ends_with("memdesc") || before.ends_with("-> ");
        if (!isBuffer && !before.ends_with("tensor"))
            continue;
        const std::string_view sizes = firstPart(line.substr(at));
        if (const std::string_view rest = line.substr(at + sizes.size()); rest.starts_with(", #"))
            types.push_back({isBuffer, sizes, firstPart(rest.substr(2))});
    }
    return types;
}

std::string withoutAliases(std::string_view encoding, const Aliases& aliases)
{
    std::string text(encoding);
    std::size_t replaced = 0;
    for (std::size_t at = 0; (at = text.find('#', at)) != std::string::npos && text.size() < longestType; ++at) {
        const std::size_t length = text.find_first_of(",>}] .", at) - at;
        if (const auto alias = aliases.find(std::string_view(text).substr(at, length));
            alias != aliases.end() && ++replaced < longestType)
            text.replace(at, length, alias->second);
    }
    return text;
}

std::string textOf(const LaidType& type, const Aliases& aliases)
{
    return fmt::format("{}<{}, {}>", type.isBuffer ? "!ttg.memdesc" : "tensor", type.sizes,
                       withoutAliases(type.encoding, aliases));
}

/// Its short name, or for one that is written out, its kind: "dot_op0" or "slice1".
std::string shortNameOf(std::string_view encoding)
{
    const std::string_view head = encoding.substr(1, encoding.find('<') - 1);
    const std::size_t digit = encoding.find("= ");
    return fmt::format("{}{}", head.substr(head.rfind('.') + 1),
                       digit == std::string_view::npos ? "" : encoding.substr(digit + 2, 1));
}

std::string_view shapeOf(std::string_view sizes)
{
    return sizes.substr(0, sizes.find_first_not_of("0123456789x"));
}

/// Of the types that share a layout and a shape, data says more than pointers to it, and those more than masks and
/// indices.
int interestOf(std::string_view sizes)
{
    if (holdsText(sizes, "ptr"))
        return 2;
    return holdsText(sizes, "xi") ? static_cast<int>(!sizes.ends_with("xi1")) : 3;
}

class LayoutList {
public:
    explicit LayoutList(std::string_view text)
    {
        for (const std::string_view whole : linesOf(text)) {
            const std::string_view line = trimmed(whole);
            if (const std::size_t equals = line.find(" = #"); line.starts_with('#') && equals != std::string_view::npos)
                m_aliases[line.substr(0, equals)] = line.substr(equals + 3, longestType);
            else
                readOperation(line);
        }
    }

    std::vector<TtgirLayout> layouts() const
    {
        std::vector<TtgirLayout> layouts;
        for (const auto& [key, entry] : m_entries) {
            if (isOfWhole(entry.type))
                continue;
            std::string label = fmt::format("{} {}", shortNameOf(entry.type.encoding), entry.type.sizes);
            if (std::ranges::count(layouts, label, &TtgirLayout::label) > 0)
                label += fmt::format(" ({})", layouts.size() + 1);
            layouts.push_back({std::move(label), tileOf(entry)});
        }
        return layouts;
    }

private:
    struct Entry {
        LaidType type;
        std::set<std::string, std::greater<>> uses; ///< stores first
    };

    Entry& entryOf(const LaidType& type)
    {
        Entry& entry
            = m_entries.try_emplace({!type.isBuffer, type.encoding, shapeOf(type.sizes)}, Entry{type}).first->second;
        if (interestOf(type.sizes) > interestOf(entry.type.sizes))
            entry.type = type;
        if (m_entries.size() > mostLayouts)
            throw LimitError(fmt::format("it has more than {} layouts", mostLayouts));
        return entry;
    }

    void readOperation(std::string_view line)
    {
        const std::vector<LaidType> types = typesOn(line);
        for (const LaidType& type : types)
            entryOf(type);
        const auto buffer = std::ranges::find(types, true, &LaidType::isBuffer);
        const auto tensor = std::ranges::find(types, false, &LaidType::isBuffer);
        const bool isLoad = holdsText(line, ".local_load ");
        if (buffer == types.end() || tensor == types.end()
            || !(isLoad || holdsAny(line, {".local_alloc ", ".local_store ", ".async_copy_global_to_local "})))
            return;
        if (auto& uses = entryOf(*buffer).uses; uses.size() < mostTileUses)
            uses.insert(fmt::format("{} {}", isLoad ? "load" : "store",
                                    textOf({false, buffer->sizes, tensor->encoding}, m_aliases)));
    }

    /// A buffer of several stages, or a row or column before its broadcast, is listed as the one tile that it stands
    /// for.
    bool isOfWhole(const LaidType& type) const
    {
        const std::string shape = fmt::format("x{}", shapeOf(type.sizes));
        return std::ranges::any_of(m_entries, [&](const auto& each) {
            const LaidType& other = each.second.type;
            const std::string otherShape = fmt::format("x{}", shapeOf(other.sizes));
            return other.encoding == type.encoding && otherShape != shape
                && (type.isBuffer ? shape.ends_with(otherShape)
                                  : holdsText(shape, "x1x") && !holdsText(otherShape, "x1x"));
        });
    }

    TileInput tileOf(const Entry& entry) const
    {
        TileInput tile{.layout = textOf(entry.type, m_aliases)};
        for (const std::string& use : entry.uses)
            tile.uses.push_back({use});
        if (tile.uses.empty())
            tile.uses = assumedUses();
        try {
            const Layout read = readLayout(tile.layout, {});
            tile.type = typeOfBytes(read.elementBytes);
            if (read.threads) {
                const Extents& shape = read.threads->shape;
                tile.uses = {{"load " + tile.layout}};
                tile.layout = fmt::format("({},{}):({},1)", shape.size() > 1 ? shape[shape.size() - 2] : 1,
                                          shape.back(), shape.back());
                tile.space = holdsText(entry.type.encoding, "blocked") ? Space::Global : Space::Shared;
            }
        } catch (const InputError&) {
            // It is listed all the same, and the workbench says why it cannot be read.
            return tile;
        }
        return tile;
    }

    Aliases m_aliases;
    std::map<std::tuple<bool, std::string_view, std::string_view>, Entry> m_entries;
};

} // namespace

bool isTtgir(std::string_view text)
{
    return holdsText(text, "tt.func ") && holdsText(text, "tensor<") && !holdsText(text, "__global__");
}

std::vector<TtgirLayout> layoutsOfTtgir(std::string_view text)
{
    std::vector<TtgirLayout> layouts = LayoutList(text).layouts();
    if (layouts.empty())
        throw InputError("this Triton IR has no layouts yet: open the .ttgir file beside it, or the .ptx");
    return layouts;
}

} // namespace coalescope
