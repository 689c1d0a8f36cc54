#include "model/advice/candidates.h"

#include "model/advice/changes.h"
#include "model/advice/rewrites/alignment.h"
#include "model/advice/rewrites/axes.h"
#include "model/advice/rewrites/patterns.h"
#include "model/advice/rewrites/structs.h"
#include "model/advice/rewrites/tile.h"
#include "model/advice/rewrites/widen.h"
#include "model/memory/rules.h"

#include <numeric>

namespace coalescope::advice {
namespace {

using Kind = Candidate::Kind;

constexpr std::size_t mostArrays = 6;
constexpr std::size_t mostParameters = 4;
constexpr int vectorBytes = 16;

/// Tries layouts of a tile on the sampled addresses, which is far quicker than rewriting and running the kernel.
class TileSearch {
public:
    TileSearch(const Subjects& subjects, int array)
        : m_subjects(subjects)
        , m_subject(subjects.front())
        , m_array(array)
        , m_info(m_subject.array(array))
        , m_tile(m_subject, array)
    {
        m_written = excessWith({}, std::numeric_limits<double>::max());
    }

    void addTo(std::vector<Candidate>& candidates) const
    {
        const auto add = [&](Kind kind, const std::vector<LayoutChange>& layouts) {
            if (const auto layout = bestOf(layouts))
                candidates.push_back(
                    {kind, m_info.name, [layout](const Subject& s) { return applyLayout(s, *layout); }});
        };
        // Keeping 16 bytes together also suits accesses that the compiler merges, or that go on through a pointer.
        const int widest = m_subject.widestAccess(m_array);
        for (int together : std::set{widest, m_subject.isPattern() ? widest : std::max(widest, vectorBytes)}) {
            const int step = together / std::gcd(together, m_info.elementBytes);
            add(Kind::Padding, paddings(step));
            for (int spare : std::set{0, static_cast<int>(m_tile.declaredPadding())}) {
                if (m_info.space == Space::Shared)
                    add(Kind::Swizzle, swizzles(step, spare));
            }
        }
        if (m_info.space == Space::Shared && !m_tile.isFlat() && widest <= m_info.elementBytes)
            add(Kind::Transposition, {{.array = m_info.name, .transposed = true}});
    }

private:
    /// The least memory first.
    std::vector<LayoutChange> paddings(int step) const
    {
        std::vector<LayoutChange> layouts;
        const int most = std::max(profilerLineBytes / grainOf(m_info), 2);
        const auto spare = static_cast<int>(std::min<std::int64_t>(m_tile.declaredPadding(), most));
        for (int padding = -spare / step * step; padding < most; padding += step) {
            if (padding)
                layouts.push_back({.array = m_info.name, .padding = padding});
        }
        return layouts;
    }

    /// The fewest bits first, on rows that are shorter by `spare` elements.
    std::vector<LayoutChange> swizzles(int step, int spare) const
    {
        constexpr int mostBits = 5;
        constexpr int longestShift = 10;
        const std::int64_t unit = m_tile.isFlat() ? elementsOf(m_info) - spare * m_tile.rows() * !m_info.extents.empty()
                                                  : m_tile.pitch() - spare;
        const int lowest = std::countr_zero(static_cast<unsigned>(step));
        std::vector<LayoutChange> layouts;
        for (int bits = 1; bits <= mostBits; ++bits) {
            for (int base = lowest; (grainOf(m_info) << (base + bits)) <= 2 * profilerLineBytes; ++base) {
                for (int shift = bits; shift <= longestShift && unit % (1 << (base + bits)) == 0; ++shift)
                    layouts.push_back({.array = m_info.name, .padding = -spare, .swizzle = {bits, base, shift}});
            }
        }
        return layouts;
    }

    /// The first with the least excess, if that is less than as written.
    std::optional<LayoutChange> bestOf(const std::vector<LayoutChange>& layouts) const
    {
        std::optional<LayoutChange> best;
        double least = m_written;
        for (const LayoutChange& layout : layouts) {
            m_subject.job().stopIfCancelled();
            if (const double excess = excessWith(layout, least); excess < least) {
                least = excess;
                best = layout;
            }
        }
        return best;
    }

    /// Over all GPUs; as written, for a layout that names no array. Stops at `enough`.
    double excessWith(const LayoutChange& layout, double enough) const
    {
        const Tile::Reindex first = layout.transposed ? m_tile.transposedIndex() : m_tile.paddedIndex(layout.padding);
        const Tile::Reindex second = Tile::swizzledIndex(layout.swizzle);
        const Move move = m_tile.moveOf([&](std::int64_t index) {
            index = first(index);
            return index == Move::nowhere ? index : second(index);
        });
        double excess = 0;
        for (const Subject& subject : m_subjects) {
            const int array = subject.arrayNamed(m_info.name);
            for (const WeightedRequest& weighted : subject.sample().requests) {
                if (weighted.array != array || excess >= enough)
                    continue;
                Request request = weighted.request;
                for (int lane : Lanes(layout.array.empty() ? 0 : request.addressingLanes())) {
                    const std::int64_t place
                        = move.place(static_cast<std::int64_t>(request.addresses[lane] - subject.array(array).start));
                    if (place == Move::nowhere)
                        return enough;
                    request.addresses[lane] = subject.array(array).start + static_cast<Address>(place);
                }
                if (misalignedLanes(subject.gpu(), request))
                    return enough;
                excess += weighted.weight * static_cast<double>(countRequest(subject.gpu(), request).excess());
            }
        }
        return excess;
    }

    const Subjects& m_subjects;
    const Subject& m_subject;
    int m_array;
    const ArrayInfo& m_info;
    Tile m_tile;
    double m_written = 0;
};

void addForArray(const Subjects& subjects, int array, std::vector<Candidate>& candidates, Refusals& refusals)
{
    const Subject& subject = subjects.front();
    const ArrayInfo& info = subject.array(array);
    const auto add = [&](Kind kind, auto make) {
        candidates.push_back({kind, kind == Kind::StructSize ? info.elementType : info.name,
                              [make, name = info.name](const Subject& s) { return make(s, s.arrayNamed(name)); }});
    };
    if (info.space == Space::Global && (subject.isPattern() || info.start % profilerLineBytes)) {
        for (int bytes : {profilerSectorBytes, profilerLineBytes})
            add(Kind::Alignment, [bytes](const Subject& s, int a) { return alignStart(s, a, bytes); });
    }
    if (subject.isPattern()) {
        if (info.space == Space::Global)
            add(Kind::Fields, [](const Subject& s, int) { return separateFields(s); });
    } else if (info.fields.size() > 1) {
        add(Kind::Fields, [](const Subject& s, int a) {
            return firstThatHolds({[&] { return splitStructs(s, a, std::nullopt); },
                                   [&] { return splitStructs(s, a, s.gpu().warpSize); }});
        });
        for (int alignment : {4, 8, vectorBytes}) {
            if (alignment > subject.widestAccess(array))
                add(Kind::StructSize,
                    [alignment](const Subject& s, int a) { return resizeStruct(s, a, 0, alignment); });
        }
        if (info.space == Space::Shared)
            add(Kind::StructSize,
                [](const Subject& s, int a) { return resizeStruct(s, a, std::max(4, s.widestAccess(a)), 0); });
    } else {
        add(Kind::Widening, widenAccesses);
    }
    try {
        if (isTile(subject, array))
            TileSearch(subjects, array).addTo(candidates);
    } catch (const InputError& error) {
        refusals.emplace(info.name, error.cause());
    }
}

void addForParameters(const Subject& subject, std::vector<Candidate>& candidates)
{
    constexpr std::int64_t shortestPitch = 8;
    std::size_t tried = 0;
    for (const Parameter& parameter : subject.kernel().parameters) {
        const bool isOffset = soundsLike(parameter.name, {"off", "shift", "start", "base", "first", "begin"});
        if (parameter.kind == Parameter::Kind::PointerOffset || !parameter.affectsAddresses || parameter.invented
            || parameter.value < (isOffset ? 1 : shortestPitch) || parameter.value % profilerLineBytes == 0
            || ++tried > mostParameters)
            continue;
        for (int bytes : {profilerSectorBytes, profilerLineBytes}) {
            candidates.push_back({Kind::Alignment, parameter.name, [=](const Subject& s) {
                                      return (isOffset ? alignOffset : alignPitch)(s, parameter, bytes);
                                  }});
        }
    }
}

} // namespace

std::vector<Candidate> candidatesFor(const Subjects& subjects, Refusals& refusals)
{
    const Subject& subject = subjects.front();
    std::vector<std::uint64_t> excess(subject.kernel().arrays.size());
    for (const Subject& each : subjects) {
        for (std::size_t i = 0; i < std::min(excess.size(), each.sample().excess.size()); ++i)
            excess[i] += each.sample().excess[i];
    }
    std::vector<int> arrays(excess.size());
    std::iota(arrays.begin(), arrays.end(), 0);
    std::erase_if(arrays, [&](int array) { return excess[array] == 0; });
    std::sort(arrays.begin(), arrays.end(),
              [&](int a, int b) { return std::pair(excess[b], a) < std::pair(excess[a], b); });
    arrays.resize(std::min(arrays.size(), mostArrays));

    std::vector<Candidate> candidates;
    for (int array : arrays)
        addForArray(subjects, array, candidates, refusals);
    const auto isGlobal = [&](int array) { return subject.array(array).space == Space::Global; };
    if (!subject.isPattern() && std::any_of(arrays.begin(), arrays.end(), isGlobal))
        addForParameters(subject, candidates);
    if (!arrays.empty())
        candidates.push_back({Kind::Axes, {}, swapAxes});
    return candidates;
}

} // namespace coalescope::advice
