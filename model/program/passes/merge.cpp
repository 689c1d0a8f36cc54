// Joins narrow accesses into wide ones, as a compiler's vectoriser does. Accesses whose addresses differ only by a
// constant form a run. A barrier, a loop or an access that may alias ends the run, and then each aligned window of it
// that its members fill becomes one instruction.

#include "model/program/passes/merge.h"

#include "model/memory/rules.h"
#include "model/program/passes/linearforms.h"

namespace coalescope::ir {
namespace {

/// Collects runs of accesses that differ only by a constant and have nothing in their way, and widens each run.
class Merger {
public:
    Merger(Program& program, std::vector<AccessNote>& notes, const Architecture& gpu, const LinearForms& forms)
        : m_program(program)
        , m_notes(notes)
        , m_gpu(gpu)
        , m_forms(forms)
    {
    }

    void run(bool objectsOnly, bool apply)
    {
        m_objectsOnly = objectsOnly;
        m_apply = apply;
        // The depth at which each run was opened is that of its lanes.
        int depth = 0;
        for (ProgramStep& step : m_program.steps) {
            if (step.op == Op::Access)
                add(step, depth);
            else if (step.op == Op::Barrier || step.op == Op::Fence || (step.op >= Op::Loop && step.op < Op::End))
                closeRuns([](const Run&) { return true; });
            else if (step.op == Op::Else || step.op == Op::End)
                closeRuns([&](const Run& run) { return run.depth > step.depth; });
            m_longTrips += step.op == Op::LongTrip;
            depth += opensConstruct(step.op) - (step.op == Op::End);
        }
        closeRuns([](const Run&) { return true; });
        std::erase_if(m_program.steps, [](const ProgramStep& step) { return step.op == Op::Nothing; });
    }

private:
    struct Member {
        ProgramStep* step;
        std::int64_t begin;
        std::int64_t end;
        int longTrips; ///< how many began before it
    };

    struct Run {
        const LinearForms::Terms* terms;
        AccessNote note;
        int depth;
        std::vector<Member> members;
        std::vector<Member> crossed; ///< accesses of the other kind to the same object, which members must not overlap
    };

    static bool overlaps(const std::vector<Member>& members, const Member& one)
    {
        return std::any_of(members.begin(), members.end(),
                           [&](auto& m) { return m.begin < one.end && one.begin < m.end; });
    }

    void add(ProgramStep& step, int depth)
    {
        constexpr std::size_t mostRuns = 128;
        constexpr std::size_t mostMembers = 1024;
        const AccessNote& note = m_notes[step.target];
        const LinearForms::Form& form = m_forms.formOf(step.a);
        const std::int64_t begin = addScaled(form.offset, step.number);
        const Member member{&step, begin, addScaled(begin, note.instruction.width), m_longTrips};
        const bool loads = note.instruction.operation == Operation::Load;
        const auto isOwn = [&](const Run& run) {
            return run.note.instruction.operation == note.instruction.operation && run.note.array == note.array
                && run.note.instruction.space == note.instruction.space && run.depth == depth
                && *run.terms == form.terms && (!m_objectsOnly || run.note.object == note.object) && !note.isFixed;
        };
        closeRuns([&](Run& run) {
            if (isOwn(run))
                return overlaps(run.crossed, member) || run.members.size() + run.crossed.size() > mostMembers;
            if (m_runs.size() > mostRuns || run.crossed.size() > mostMembers)
                return true;
            const bool runLoads = run.note.instruction.operation == Operation::Load;
            // Where the types prove no alignment, only the assembler can join accesses, since it alone knows where
            // shared
            // arrays lie. It takes all of shared memory for one array.
            const bool isForAssembler = run.note.alignment <= run.note.instruction.width;
            const bool areBothShared
                = run.note.instruction.space == Space::Shared && note.instruction.space == Space::Shared;
            if ((loads && runLoads) || m_objectsOnly
                || !(mayAlias(run.note, note) || (isForAssembler && areBothShared && !run.note.isInAlignedArray)))
                return false;
            if (*run.terms != form.terms || isForAssembler)
                return true;
            // Loads move up to the first of their run, and stores down to the last.
            if (runLoads)
                run.crossed.push_back(member);
            return !runLoads && overlaps(run.members, member);
        });
        if (note.isFixed || (m_objectsOnly ? !note.object : note.instruction.space == Space::Constant))
            return;
        auto own = std::find_if(m_runs.begin(), m_runs.end(), isOwn);
        if (own == m_runs.end())
            own = m_runs.insert(own, {&form.terms, note, depth});
        own->members.push_back(member);
    }

    template <typename Predicate>
    void closeRuns(Predicate ends)
    {
        for (auto run = m_runs.begin(); run != m_runs.end();) {
            if (ends(*run)) {
                widen(*run);
                run = m_runs.erase(run);
            } else {
                ++run;
            }
        }
    }

    /// Global addresses are aligned only as far as their types say. The compiler itself places shared arrays.
    void widen(Run& run)
    {
        if (run.members.size() < 2)
            return;
        const Instruction& instruction = run.note.instruction;
        const bool byPlacement = instruction.space == Space::Shared && instruction.width > 1 && !m_objectsOnly;
        int alignment = byPlacement ? m_forms.alignmentOf(*run.terms) : 1;
        std::int64_t aligned = 0;
        for (const Member& member : run.members) {
            const AccessNote& note = m_notes[member.step->target];
            if (note.alignment > alignment) {
                alignment = note.alignment;
                aligned = addScaled(member.begin, note.skew, -1);
            }
        }
        constexpr int widest = 16;
        constexpr int mostElements = 4;
        if (instruction.width >= 4 && alignmentNeeded(m_gpu, instruction) == 1) {
            // No address is a bad one, so the windows start with the run.
            const auto startsFirst = [](const Member& a, const Member& b) { return a.begin < b.begin; };
            alignment = widest;
            aligned = std::min_element(run.members.begin(), run.members.end(), startsFirst)->begin;
        }
        const int width = std::min({alignment, widest, m_objectsOnly ? widest : mostElements * instruction.width,
                                    m_gpu.maxWidth(instruction.space, instruction.operation)});
        std::map<std::int64_t, std::vector<Member>> windows;
        for (const Member& member : run.members) {
            if (member.end - member.begin <= width)
                windows[addScaled(member.begin, addScaled(member.begin, aligned, -1) & (width - 1), -1)].push_back(
                    member);
        }
        for (const auto& [begin, members] : windows)
            join(members, begin, width);
    }

    /// Makes the members of an aligned window one instruction if they fill it, or else tries each half.
    void join(const std::vector<Member>& members, std::int64_t begin, int width)
    {
        if (members.size() < 2)
            return;
        Instruction instruction = m_notes[members[0].step->target].instruction;
        LaneMask bytes = 0;
        std::array<std::vector<Member>, 2> halves;
        for (const Member& member : members) {
            bytes |= laneRun(static_cast<int>(member.begin - begin), static_cast<int>(member.end - member.begin));
            if (member.end - member.begin < width)
                halves[member.begin - begin >= width / 2].push_back(member);
        }
        const bool loads = instruction.operation == Operation::Load;
        // Three elements of four are loaded at once, the fourth for nothing.
        const bool nearlyFull = loads && width == 4 * instruction.width && laneCount(bytes) >= 3 * instruction.width;
        constexpr int threeWords = 12;
        const bool movesThreeWords = bytes == laneRun(0, threeWords) && alignmentNeeded(m_gpu, instruction) == 1;
        instruction.width = movesThreeWords ? threeWords : width;
        if ((laneCount(bytes) != instruction.width && !nearlyFull) || !m_gpu.supports(instruction)) {
            join(halves[0], begin, width / 2);
            return join(halves[1], begin + width / 2, width / 2);
        }
        const Member& kept = loads ? members.front() : members.back();
        for (const Member& member : members) {
            AccessNote& note = m_notes[member.step->target];
            note.mergeable |= !m_objectsOnly;
            note.crossesLongTrip |= members.front().longTrips != members.back().longTrips;
            if (m_apply && member.step != kept.step) {
                member.step->op = Op::Nothing;
            } else if (m_apply) {
                note.instruction = instruction;
                note.skew = static_cast<int>((note.skew + begin - member.begin) & (note.alignment - 1));
                member.step->number += begin - member.begin;
            }
        }
    }

    Program& m_program;
    std::vector<AccessNote>& m_notes;
    const Architecture& m_gpu;
    const LinearForms& m_forms;
    std::vector<Run> m_runs;
    bool m_objectsOnly = false;
    bool m_apply = false;
    int m_longTrips = 0;
};

} // namespace

void mergeAccesses(Program& program, std::vector<AccessNote>& notes, const Architecture& gpu, bool apply)
{
    if (notes.size() < 2)
        return;
    const LinearForms forms(program);
    Merger merger(program, notes, gpu, forms);
    if (std::any_of(notes.begin(), notes.end(), [](const AccessNote& note) { return note.object != 0; }))
        merger.run(true, true);
    merger.run(false, apply);
}

} // namespace coalescope::ir
