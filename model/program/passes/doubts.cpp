// A count is exact only if the compiler leaves the accesses alone, or changes them in a way that merging reproduces.
// This pass looks for the other changes that nvcc is known to make, and gives each a diagnostic. It changes no count.

#include "model/program/passes/doubts.h"

#include "model/program/passes/linearforms.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace coalescope::ir {

namespace {

class Doubter {
public:
    Doubter(Program& program, const AccessLog& log, bool isCompiled)
        : m_isCompiled(isCompiled)
        , m_program(program)
        , m_log(log)
        , m_forms(program)
        , m_variesIn(static_cast<std::size_t>(program.registers), nullptr)
        , m_writers(static_cast<std::size_t>(program.registers))
    {
        for (const ProgramStep& step : program.steps)
            m_writers[step.result] = step;
    }

    std::vector<Diagnostic> found() && { return std::move(m_found); }

    void findUnmerged()
    {
        std::set<int> written;
        const ProgramStep* first = nullptr;
        for (const ProgramStep& step : m_program.steps) {
            if (step.op == Op::Access && noteOf(step).mergeable) {
                written.insert(noteOf(step).written);
                first = first ? first : &step;
            }
        }
        if (!first)
            return;
        const std::string others = written.size() > 1 ? fmt::format(" and {} more", written.size() - 1) : "";
        report(*first,
               fmt::format("{} counted as written; the compiler joins such accesses or keeps their values in "
                           "registers, as merging does",
                           others + (others.empty() ? " is" : " are")));
    }

    void findJoinedAcrossTrips()
    {
        for (const ProgramStep& step : m_program.steps) {
            if (step.op == Op::Access && noteOf(step).crossesLongTrip)
                report(step,
                       " is joined across the trips of a long loop, which the compiler may leave rolled; #pragma "
                       "unroll settles it");
        }
    }

    void findInLoops()
    {
        std::vector<ProgramStep*> open;
        for (ProgramStep& step : m_program.steps) {
            if (opensConstruct(step.op))
                open.push_back(&step);
            if (step.op != Op::End)
                continue;
            if (open.back()->op == Op::Loop) {
                const Body body(open.back(), &step);
                findLifted(body);
                markIfUnrolled(body);
            }
            open.pop_back();
        }
    }

    /// The assembler, which knows where shared variables lie, reads neighbours with one wide load.
    void findNeighbouringScalars()
    {
        std::vector<const ProgramStep*> scalars;
        for (const ProgramStep& step : m_program.steps) {
            if (step.op >= Op::Barrier)
                scalars.clear();
            if (step.op != Op::Access || !isPlainLoad(step) || noteOf(step).instruction.space != Space::Shared
                || !m_forms.formOf(step.a).terms.empty())
                continue;
            const int width = noteOf(step).instruction.width;
            const auto isBeside = [&](const ProgramStep* other) {
                return noteOf(*other).array != noteOf(step).array && width < 16
                    && std::abs(offsetOf(*other) - offsetOf(step)) <= 16;
            };
            if (std::any_of(scalars.begin(), scalars.end(), isBeside))
                report(step, " lies beside another shared variable, so the compiler may read both with one load");
            if (scalars.size() < 64)
                scalars.push_back(&step);
        }
    }

    /// Where a branch leaves a value one possibility, as `tid == 0` does, an address made from it is a constant, and
    /// the assembler can see that neighbours are aligned.
    void findPinnedNeighbours()
    {
        std::vector<std::optional<LinearForms::Terms>> pins; // by depth
        std::vector<const ProgramStep*> loads;
        for (const ProgramStep& step : m_program.steps) {
            if (opensConstruct(step.op))
                pins.push_back(step.op == Op::If ? termsPinnedBy(m_writers[step.a]) : std::nullopt);
            else if (step.op == Op::Else)
                pins.back().reset();
            else if (step.op == Op::End)
                pins.pop_back();
            if (step.op >= Op::Barrier)
                loads.clear();
            if (step.op != Op::Access || !isPlainLoad(step) || noteOf(step).instruction.space != Space::Shared
                || noteOf(step).instruction.width >= 16 || !isPinned(m_forms.formOf(step.a).terms, pins))
                continue;
            const auto isBeside = [&](const ProgramStep* other) {
                return noteOf(*other).array == noteOf(step).array && std::abs(offsetOf(*other) - offsetOf(step)) < 16;
            };
            if (std::any_of(loads.begin(), loads.end(), isBeside))
                report(step,
                       " has a constant address in this branch, so the compiler may read it and its neighbour with one "
                       "load");
            if (loads.size() < 64)
                loads.push_back(&step);
        }
    }

private:
    using Body = std::span<ProgramStep>; ///< from a Loop up to its End

    const AccessNote& noteOf(const ProgramStep& access) const { return m_log.notes[access.target]; }
    std::int64_t offsetOf(const ProgramStep& access) const
    {
        return addScaled(m_forms.formOf(access.a).offset, access.number);
    }

    bool isPlainLoad(const ProgramStep& access) const
    {
        return !noteOf(access).isFixed && noteOf(access).instruction.operation == Operation::Load;
    }

    /// For `x == 5` and `x < 1`.
    std::optional<LinearForms::Terms> termsPinnedBy(const ProgramStep& test) const
    {
        const LinearForms::Form& bound = m_forms.formOf(test.b);
        const bool pins = test.op == Op::Equal || (test.op == Op::Less && bound.offset == 1)
            || (test.op == Op::LessEqual && bound.offset == 0);
        if (!pins || !bound.terms.empty())
            return std::nullopt;
        return m_forms.formOf(test.a).terms;
    }

    static bool isPinned(const LinearForms::Terms& terms, const std::vector<std::optional<LinearForms::Terms>>& pins)
    {
        const auto isFixedByAPin = [&](const auto& term) {
            return std::any_of(pins.begin(), pins.end(), [&](const auto& pin) {
                return pin && pin->size() == 1 && pin->front().first == term.first;
            });
        };
        return !terms.empty() && std::all_of(terms.begin(), terms.end(), isFixedByAPin);
    }

    void report(const ProgramStep& access, const std::string& predicate)
    {
        if (!m_reported.insert(noteOf(access).written).second)
            return;
        const WrittenAccess& written = m_log.written[noteOf(access).written];
        addWarning(m_found,
                   {Diagnostic::Kind::Optimised, written.label + predicate, m_program.source->place(written.span)});
    }

    /// Afterwards `m_variesIn` holds the loop for each register that can differ from one of its trips to the next.
    void markVarying(Body body)
    {
        const ProgramStep* loop = body.data();
        for (const ProgramStep& step : body) {
            if (step.op == Op::Move || step.op == Op::Unknown || step.op == Op::Gather || step.op == Op::Ballot
                || step.op == Op::SharedRead)
                m_variesIn[step.result] = loop;
        }
        for (const ProgramStep& step : body) {
            if (step.result && (m_variesIn[step.a] == loop || m_variesIn[step.b] == loop || m_variesIn[step.c] == loop))
                m_variesIn[step.result] = loop;
        }
    }

    /// An access to the same place in every trip moves out of a loop, unless another one there may touch that place.
    void findLifted(Body body)
    {
        constexpr std::size_t mostStores = 256;
        std::vector<const ProgramStep*> stores;
        for (const ProgramStep& step : body) {
            if (step.op == Op::Barrier || stores.size() > mostStores)
                return;
            if (step.op == Op::Access && noteOf(step).instruction.operation != Operation::Load)
                stores.push_back(&step);
        }
        markVarying(body);
        int branches = 0;
        std::vector<Op> open;
        for (const ProgramStep& step : body) {
            if (opensConstruct(step.op)) {
                open.push_back(step.op);
                branches += step.op == Op::If;
            } else if (step.op == Op::End) {
                branches -= open.back() == Op::If;
                open.pop_back();
            }
            if (step.op != Op::Access || noteOf(step).isFixed || m_variesIn[step.a] == body.data() || branches > 0
                || noteOf(step).instruction.space == Space::Constant)
                continue;
            const auto isInTheWay = [&](const ProgramStep* store) {
                const bool isBeside = m_forms.formOf(store->a).terms == m_forms.formOf(step.a).terms
                    && noteOf(*store).array == noteOf(step).array;
                return mayAlias(noteOf(*store), noteOf(step)) && (!isBeside || noteOf(*store).isFixed);
            };
            const auto readsWhatItStores = [&](const ProgramStep& other) {
                return other.op == Op::Access && mayAlias(noteOf(other), noteOf(step))
                    && (m_variesIn[other.a] == body.data() || noteOf(other).isFixed);
            };
            if (std::any_of(stores.begin(), stores.end(), isInTheWay))
                continue;
            if (isPlainLoad(step) && stores.empty())
                report(step, " is the same in every trip, so the compiler may load it once, before the loop");
            else if (isPlainLoad(step) || std::none_of(body.begin(), body.end(), readsWhatItStores))
                report(step,
                       " is the same place in every trip, so the compiler may keep it in a register during the loop");
        }
    }

    /// The trips can be worked out unless the sum may wrap: `i += blockDim.x` is unsigned, and its stride is not known.
    bool isCounting(const ProgramStep& move) const
    {
        const ProgramStep& writer = m_writers[move.a];
        const ProgramStep& sum
            = writer.op == Op::Convert || writer.op == Op::Reinterpret ? m_writers[writer.a] : writer;
        const LinearForms::Form& form = m_forms.formOf(move.a);
        const bool hasConstantStride = form.terms.size() == 1 && form.offset != 0;
        return hasConstantStride
            || (!m_isCompiled && (sum.op == Op::Add || sum.op == Op::Sub) && sum.type != Scalar::U32);
    }

    /// The compiler unrolls an innermost loop that counts, has one way out, and does nothing as a whole
    /// warp.
    void markIfUnrolled(Body body)
    {
        std::vector<ProgramStep*> exits;
        bool accesses = false;
        bool counts = false;
        for (ProgramStep& step : body.subspan(1)) {
            const Op writer = m_writers[step.a].op;
            const bool scales = step.op == Op::Move
                && (writer == Op::Mul || writer == Op::Div || writer == Op::Shl || writer == Op::Shr);
            if (scales || step.op == Op::LongTrip || step.op == Op::Loop || step.op == Op::Barrier
                || step.op == Op::Shuffle || step.op == Op::Ballot)
                return;
            accesses |= step.op == Op::Access;
            counts |= step.op == Op::Move && isCounting(step);
            if ((step.op == Op::Keep || step.op == Op::Exit) && step.depth <= body.front().depth)
                exits.push_back(&step);
        }
        if (accesses && counts && exits.size() == 1 && exits.front()->op == Op::Keep)
            exits.front()->number = unrolledTrips;
    }

    bool m_isCompiled;
    Program& m_program;
    const AccessLog& m_log;
    const LinearForms m_forms;
    std::vector<const ProgramStep*> m_variesIn; ///< by register
    std::vector<ProgramStep> m_writers; ///< by register
    std::set<int> m_reported;
    std::vector<Diagnostic> m_found;

    static constexpr int unrolledTrips = 4;
};

} // namespace

std::vector<Diagnostic> findCompilerChanges(Program& program, const AccessLog& log, bool isMerged, bool isCompiled)
{
    Doubter doubter(program, log, isCompiled);
    if (isMerged)
        doubter.findJoinedAcrossTrips();
    else
        doubter.findUnmerged();
    doubter.findInLoops();
    doubter.findNeighbouringScalars();
    doubter.findPinnedNeighbours();
    return std::move(doubter).found();
}

} // namespace coalescope::ir
