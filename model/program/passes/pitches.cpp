// An index is taken apart into a sum of products. A factor that is large, or is an argument of the kernel, may be the
// length of a row. Each access in the source votes for its likeliest factor. This pass changes no count.

#include "model/program/passes/pitches.h"

#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace coalescope::ir {

namespace {

class PitchFinder {
public:
    explicit PitchFinder(const Program& program)
        : m_facts(static_cast<std::size_t>(program.registers))
    {
        m_facts[0].value = 0;
        for (const auto& [reg, value] : program.constants)
            m_facts[reg].value = value;
        for (const ProgramStep& step : program.steps) {
            if (step.result)
                learn(step);
        }
    }

    /// Nothing if the address has no factor that could be a row.
    std::optional<std::int64_t> pitchOf(const ProgramStep& access, int width)
    {
        m_factors.clear();
        m_visits = 0;
        m_start = 0;
        takeApart(access.a, 1);
        std::erase_if(m_factors, [&](const Factor& factor) {
            return factor.bytes < width * (factor.isArgument ? 4 : shortestRow);
        });
        if (m_factors.empty())
            return std::nullopt;

        // Of two arguments, the larger is a slice of a volume. Of two constants, the smaller is a piece of a row.
        const auto rank = [](const Factor& factor) {
            return std::pair(factor.isArgument, factor.isArgument ? -factor.bytes : factor.bytes);
        };
        return std::max_element(m_factors.begin(), m_factors.end(),
                                [&](const Factor& a, const Factor& b) { return rank(a) < rank(b); })
            ->bytes;
    }

    /// The constant part of the address that `pitchOf` last saw.
    std::int64_t start() const { return m_start; }

    static constexpr std::int64_t shortestRow = 8;

private:
    struct Facts {
        const ProgramStep* writer = nullptr; ///< the first
        std::optional<std::int64_t> value;
        bool isArgument = false; ///< its value comes from one
        bool variesInBlock = false;
    };

    struct Factor {
        std::int64_t bytes = 0;
        bool isArgument = false;
    };

    void learn(const ProgramStep& step)
    {
        Facts& facts = m_facts[step.result];
        const Facts& a = m_facts[step.a];
        const Facts& b = m_facts[step.b];
        facts.writer = facts.writer ? facts.writer : &step;
        if (step.op == Op::Given) {
            facts.value = step.number;
            facts.isArgument = step.taint != 0;
        } else if (isArithmetic(step.op) && a.value && b.value && !(divides(step.op) && *b.value == 0)) {
            facts.value = evaluate(step.op, step.type, *a.value, *b.value);
            facts.isArgument = a.isArgument || b.isArgument;
        } else if (step.op == Op::Special) {
            facts.variesInBlock = step.number < static_cast<int>(Coordinate::BlockX)
                || step.number == static_cast<int>(Coordinate::Lane);
        } else {
            facts.variesInBlock = step.op > Op::Select || a.variesInBlock || b.variesInBlock;
        }
    }

    void takeApart(Register reg, std::int64_t scale)
    {
        constexpr int mostVisits = 200;
        const Facts& facts = m_facts[reg];
        if (facts.value)
            m_start = addScaled(m_start, *facts.value, scale);
        if (facts.value || !facts.writer || ++m_visits > mostVisits)
            return;

        const ProgramStep& step = *facts.writer;
        switch (step.op) {
        case Op::Index: takeApart(step.a, scale); return takeApart(step.b, addScaled(0, scale, step.number));
        case Op::Add:
        case Op::Sub:
        case Op::Or:
        case Op::Xor:
        case Op::Select: takeApart(step.a, scale); return takeApart(step.b, scale);
        case Op::Reinterpret:
        case Op::Copy:
        case Op::Move: return takeApart(step.a, scale);
        case Op::Mul:
            noteProduct(m_facts[step.a], m_facts[step.b], scale);
            return noteProduct(m_facts[step.b], m_facts[step.a], scale);
        case Op::Shl:
            if (const auto bits = m_facts[step.b].value; bits >= 0 && bits < 32)
                noteProduct(m_facts[step.a], {.value = std::int64_t{1} << *bits}, scale);
            return;
        default: return;
        }
    }

    /// A block's index times a constant only finds the block's stretch of a long array.
    void noteProduct(const Facts& counter, const Facts& factor, std::int64_t scale)
    {
        constexpr std::int64_t longestRow = std::int64_t{1} << 40;
        const std::int64_t bytes = addScaled(0, factor.value.value_or(0), scale);
        if (bytes > -longestRow && bytes < longestRow && (counter.variesInBlock || factor.isArgument))
            m_factors.push_back({std::abs(bytes), factor.isArgument});
    }

    std::vector<Facts> m_facts; ///< by register
    std::vector<Factor> m_factors;
    std::int64_t m_start = 0;
    int m_visits = 0;
};

struct Vote {
    std::optional<std::int64_t> pitch;
    std::optional<std::int64_t> firstStart;
    std::int64_t tripStride = 0; ///< between the copies that unrolling made
    int width = 1;
    int copies = 0;
    bool isErratic = false; ///< its factor changes from trip to trip, as in a reduction
};

} // namespace

std::map<int, std::int64_t> findPitches(const Program& program, const AccessLog& log)
{
    constexpr int mostCopies = 16;
    PitchFinder finder(program);
    std::map<int, Vote> votes; // by written access
    for (const ProgramStep& step : program.steps) {
        if (step.op != Op::Access || log.notes[step.target].part != 0)
            continue;
        const AccessNote& note = log.notes[step.target];
        Vote& vote = votes[note.written];
        if (++vote.copies > mostCopies)
            continue;
        vote.width = note.instruction.width;
        const std::optional<std::int64_t> pitch = finder.pitchOf(step, vote.width);
        vote.isErratic |= vote.copies > 1 && vote.pitch != pitch;
        vote.pitch = pitch;
        vote.firstStart = vote.firstStart.value_or(finder.start());
        if (const std::int64_t distance = addScaled(finder.start(), *vote.firstStart, -1); distance != INT64_MIN)
            vote.tripStride = std::gcd(vote.tripStride, distance);
    }

    std::map<int, std::map<std::int64_t, int>> ballots; // by array, then by pitch
    for (const auto& [written, vote] : votes) {
        const int array = vote.isErratic ? -1 : log.written[written].array;
        if (array >= 0 && vote.pitch)
            ballots[array][*vote.pitch] += 2;
        else if (array >= 0 && vote.tripStride >= vote.width * PitchFinder::shortestRow)
            ++ballots[array][vote.tripStride];
    }

    std::map<int, std::int64_t> pitches;
    for (const auto& [array, counts] : ballots)
        pitches[array] = std::max_element(counts.begin(), counts.end(), [](const auto& a, const auto& b) {
                             return a.second < b.second;
                         })->first;
    return pitches;
}

} // namespace coalescope::ir
