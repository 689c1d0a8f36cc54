// Split an address into its piece within a row of the banks, and the number of that row. A swizzle XORs a linear
// function of the row's bits onto the piece. Two lanes that are served together conflict if the XOR of their addresses
// has row bits, and the function of those cancels its piece bits. So each such XOR forbids one value for the function
// of its highest row bit, once the lower ones are chosen. A search from the lowest bit up either finds a function, or
// shows that there is none.

#include "model/advice/tiles/derive.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace coalescope {

namespace {

int lowestBitOf(std::int64_t powerOfTwo)
{
    return std::countr_zero(static_cast<std::uint64_t>(powerOfTwo));
}

/// Whether the XORs of its members with the first are closed under XOR.
bool isAffine(const std::set<Address>& addresses)
{
    std::vector<Address> basis;
    for (Address rest : addresses) {
        rest ^= *addresses.begin();
        for (const Address known : basis)
            rest = std::min(rest, rest ^ known);
        if (rest)
            basis.push_back(rest);
    }
    return basis.size() < 7 && addresses.size() == std::size_t{1} << basis.size();
}

class Deriver {
public:
    explicit Deriver(const LayoutCosts& costs)
        : m_costs(costs)
        , m_tile(costs.first())
        , m_elementBit(lowestBitOf(m_tile.element.bytes))
        , m_pieceBit(m_elementBit + lowestBitOf(costs.piece()))
    {
    }

    Derivation run()
    {
        const PlainLayout plain = m_costs.plain();
        if (m_tile.space != Space::Shared || m_tile.accesses.empty())
            return {};
        if (!std::has_single_bit(static_cast<std::uint64_t>(plain.width() * m_tile.element.bytes)))
            return {{},
                    fmt::format("No swizzle can be derived: a {} of {} B is no power of two, so addresses are not "
                                "linear in its bits.",
                                plain.isColumnMajor ? "column" : "row", plain.width() * m_tile.element.bytes)};
        for (const TileAccess& access : m_tile.accesses) {
            if (const std::string obstacle = addConstraintsOf(access, plain.layout()); !obstacle.empty())
                return {{}, "No swizzle can be derived: " + obstacle + '.'};
        }
        if (!search(0))
            return {{}, whyNone()};
        PlainLayout swizzled = plain;
        swizzled.swizzles = swizzles();
        const LayoutCost cost = m_costs.of(swizzled);
        if (!cost.isUsable() || cost.totals.front().sum().excess() > 0)
            return {{},
                    fmt::format(
                        "No swizzle can be derived: on {} these accesses conflict for other reasons than their banks.",
                        m_tile.gpu.id)};
        return {cost};
    }

private:
    /// Empty, or why the access is of no use here.
    std::string addConstraintsOf(const TileAccess& access, const TileLayout& plain)
    {
        const BankRule& rule = *m_tile.gpu.bankRule(access.instruction());
        const int rowBit = lowestBitOf(rule.rowBytes);
        if (!std::has_single_bit(static_cast<unsigned>(rule.rowBytes)) || rowBit <= m_pieceBit)
            return fmt::format("the banks of {} do not hold a power of two of such pieces", m_tile.gpu.id);
        if (m_rowBit && m_rowBit != rowBit)
            return fmt::format("on {} these accesses see different numbers of banks", m_tile.gpu.id);
        m_rowBit = rowBit;
        for (const TileRequest& request : access.requests) {
            const PlacedRequest placed = m_tile.place(request, plain);
            if (placed.fault != TileFault::None)
                return access.label + " is misaligned without padding";
            for (const LaneMask group : rule.groups) {
                std::set<Address> words;
                for (int lane : Lanes(group & placed.request.addressingLanes()))
                    words.insert(alignDown(placed.request.addresses[lane], rule.bankBytes));
                if (!words.empty() && !isAffine(words))
                    m_unlinear = access.label;
                addConstraints(words, access);
            }
        }
        return {};
    }

    void addConstraints(const std::set<Address>& words, const TileAccess& access)
    {
        std::map<Address, int> inSameBankOfPiece;
        for (auto a = words.begin(); a != words.end(); ++a) {
            if (++inSameBankOfPiece[*a % (Address{1} << m_pieceBit)] > 1 << (m_rowBit - m_pieceBit))
                m_crowded = access.label;
            for (auto b = words.begin(); b != a; ++b) {
                const Address apart = *a ^ *b;
                if (apart % (Address{1} << m_pieceBit) || !(apart >> m_rowBit))
                    continue;
                const auto highest = static_cast<std::size_t>(std::bit_width(apart >> m_rowBit)) - 1;
                m_forbidden.resize(std::max(m_forbidden.size(), highest + 1));
                m_forbidden[highest].insert(apart);
            }
        }
    }

    /// Chooses the pieces that this row bit and the higher ones flip.
    bool search(std::size_t bit)
    {
        constexpr std::uint64_t mostWork = 5'000'000;
        if (bit == m_forbidden.size())
            return true;
        const Address pieces = Address{1} << (m_rowBit - m_pieceBit);
        std::vector<bool> isForbidden(pieces);
        for (const Address apart : m_forbidden[bit]) {
            Address piece = (apart >> m_pieceBit) % pieces;
            for (std::size_t lower = 0; lower < bit; ++lower)
                piece ^= apart >> m_rowBit >> lower & 1 ? m_flips[lower] : 0;
            isForbidden[piece] = true;
        }
        m_work += m_forbidden[bit].size() + 1;
        m_isCut = m_work > mostWork;
        // The fewer bits flip, the simpler the swizzle.
        for (int flipped = 0; flipped <= m_rowBit - m_pieceBit; ++flipped) {
            for (Address flips = 0; flips < pieces && !m_isCut && m_crowded.empty(); ++flips) {
                if (std::popcount(flips) != flipped || isForbidden[flips])
                    continue;
                m_flips.resize(bit);
                m_flips.push_back(flips);
                if (search(bit + 1))
                    return true;
            }
        }
        return false;
    }

    /// One for each run of bits that go the same distance.
    std::vector<Swizzle> swizzles() const
    {
        std::vector<Swizzle> all;
        for (int row = 0; row < std::ssize(m_flips); ++row) {
            for (int piece : Lanes(m_flips[static_cast<std::size_t>(row)])) {
                const Swizzle one{1, m_pieceBit + piece - m_elementBit, m_rowBit + row - m_pieceBit - piece};
                const auto run = std::find_if(all.begin(), all.end(), [&](const Swizzle& each) {
                    return each.shift == one.shift && each.base + each.bits == one.base;
                });
                if (run == all.end())
                    all.push_back(one);
                else
                    ++run->bits;
            }
        }
        return all;
    }

    std::string whyNone() const
    {
        const int piece = 1 << m_pieceBit;
        if (!m_crowded.empty())
            return fmt::format(
                "No swizzle is free of conflicts. Pieces of {0} B must stay whole for the widest access, so a row of "
                "the banks has {1} of them. {2} wants the same word of more than {1} pieces at once.",
                piece, 1 << (m_rowBit - m_pieceBit), m_crowded);
        if (m_isCut)
            return "No swizzle was found, though the search ended before it had tried them all.";
        return fmt::format(
            "No swizzle that XORs rows onto pieces of {} B is free of conflicts: whichever suits some lane groups "
            "makes another collide.{}",
            piece,
            m_unlinear.empty()
                ? ""
                : fmt::format(" The lanes of {} are not linear over GF(2), so padding may do better.", m_unlinear));
    }

    const LayoutCosts& m_costs;
    const PlacedTile& m_tile;
    int m_elementBit;
    int m_pieceBit;
    int m_rowBit = 0;
    std::vector<std::set<Address>> m_forbidden; ///< the XORs of addresses, by their highest row bit
    std::vector<Address> m_flips; ///< by row bit
    std::string m_crowded; ///< an access that no swizzle can help
    std::string m_unlinear;
    std::uint64_t m_work = 0;
    bool m_isCut = false;
};

} // namespace

Derivation deriveSwizzle(const LayoutCosts& costs)
{
    Derivation derivation = Deriver(costs).run();
    if (!derivation.found)
        return derivation;
    std::vector<std::string> names;
    for (const Swizzle& swizzle : derivation.found->layout.swizzles)
        names.push_back(swizzle.text());
    derivation.why = names.empty() ? "These accesses need no swizzle and no padding."
                                   : fmt::format("Derived from the accesses: {} ends every conflict on {}.",
                                                 fmt::join(names, " o "), costs.first().gpu.id);
    return derivation;
}

} // namespace coalescope
