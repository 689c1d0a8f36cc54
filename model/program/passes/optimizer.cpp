// The passes that make a program cheap to run for every warp of a launch. Most of a kernel computes values that no
// address depends on, so the first pass keeps only what reaches an access or a barrier. The others fold in the user's
// values, move out what every trip and block shares, and number what is left.

#include "model/program/passes/optimizer.h"

#include <map>
#include <utility>

namespace coalescope::ir {
namespace {

std::vector<std::optional<std::int64_t>> constantsByRegister(const Program& program)
{
    std::vector<std::optional<std::int64_t>> values(static_cast<std::size_t>(program.registers));
    values[0] = 0;
    for (const auto& [reg, value] : program.constants)
        values[reg] = value;
    return values;
}

bool mayTrap(const ProgramStep& step, const std::vector<std::optional<std::int64_t>>& constants)
{
    return divides(step.op) && !isFloat(step.type) && constants[step.b].value_or(0) == 0;
}

/// -1 for a step that gives no part of blockIdx.
int blockAxisOf(const ProgramStep& step)
{
    const int axis = static_cast<int>(step.number) - static_cast<int>(Coordinate::BlockX);
    return step.op == Op::Special && axis >= 0 && axis < 3 ? axis : -1;
}

/// Marks the steps that matter, from the accesses backwards.
class Liveness {
public:
    Liveness(const Program& program, bool keepDivisions)
        : m_program(program)
        , m_constants(constantsByRegister(program))
        , m_live(program.steps.size())
        , m_liveRegisters(static_cast<std::size_t>(program.registers))
        , m_parents(program.steps.size())
        , m_nextInList(program.steps.size())
        , m_writers(static_cast<std::size_t>(program.registers), none)
        , m_parts(program.steps.size(), none)
        , m_scatters(program.variables.size(), none)
        , m_variableOf(static_cast<std::size_t>(program.registers), none)
    {
        for (int i = 0; i < std::ssize(program.variables); ++i)
            std::fill_n(m_variableOf.begin() + program.variables[i].first, program.variables[i].leaves.size(), i);
        std::vector<int> open;
        for (int i = 0; i < std::ssize(program.steps); ++i) {
            const ProgramStep& step = program.steps[i];
            m_parents[i] = open.empty() ? none : open.back();
            const bool isPartOfConstruct = step.op > Op::Loop || step.op == Op::Else;
            int& list = isPartOfConstruct ? m_parts[open[step.depth]] : writersOfResult(step);
            m_nextInList[i] = std::exchange(list, i);
            const bool endless = step.op == Op::Repeat && m_nextInList[i] == none;
            if (step.op == Op::SharedWrite || step.op == Op::SharedForget)
                m_sharedWrites[step.target].push_back(i);
            const bool stores = step.op == Op::Write || step.op == Op::Update;
            if ((step.op >= Op::Doubt && step.op <= Op::Barrier) || (step.op == Op::Fence && step.number) || stores
                || endless || (keepDivisions && mayTrap(step, m_constants)))
                markStep(i);
            if (opensConstruct(step.op))
                open.push_back(i);
            else if (step.op == Op::End)
                open.pop_back();
        }
        while (!m_pending.empty()) {
            const int index = m_pending.back();
            m_pending.pop_back();
            follow(index);
        }
    }

    bool isLive(std::size_t step) const { return m_live[step]; }

    /// Whether a lane ever leaves this Block early.
    bool isLeft(std::size_t block) const { return m_nextInList[m_parts[block]] != none; }

private:
    static constexpr int none = -1;

    /// The head of the list of steps that write what this one writes.
    int& writersOfResult(const ProgramStep& step)
    {
        return step.op == Op::Scatter ? m_scatters[step.target] : m_writers[step.result];
    }

    void markStep(int index)
    {
        if (index != none && !m_live[index]) {
            m_live[index] = true;
            m_pending.push_back(index);
        }
    }

    void markList(int first)
    {
        for (int index = first; index != none; index = m_nextInList[index])
            markStep(index);
    }

    void markRegister(Register reg)
    {
        if (reg == 0 || m_liveRegisters[reg])
            return;
        m_liveRegisters[reg] = true;
        markList(m_writers[reg]);
        if (m_variableOf[reg] != none)
            markList(std::exchange(m_scatters[m_variableOf[reg]], none));
    }

    void markSharedWrites(int array)
    {
        for (auto& [written, steps] : m_sharedWrites) {
            if (array != none && written != none && written != array)
                continue;
            for (int index : std::exchange(steps, {}))
                markStep(index);
        }
    }

    void follow(int index)
    {
        const ProgramStep& step = m_program.steps[index];
        for (Register reg : {step.a, step.b, step.c})
            markRegister(reg);
        if (step.op == Op::Gather) {
            const IndexedVariable& variable = m_program.variables[step.target];
            for (Register i = 0; i < std::ssize(variable.leaves); ++i)
                markRegister(variable.first + i);
        }
        if (step.op == Op::SharedRead)
            markSharedWrites(step.target);
        // Any other step gives the same for all lanes, so it needs no branch around it.
        if (step.op >= Op::Shuffle || mayTrap(step, m_constants))
            markStep(m_parents[index]);
        markList(m_parts[index]);
    }

    const Program& m_program;
    std::vector<std::optional<std::int64_t>> m_constants;
    std::vector<bool> m_live;
    std::vector<bool> m_liveRegisters;
    std::vector<int> m_parents;
    std::vector<int> m_nextInList; ///< each step is in one of the three kinds of list below
    std::vector<int> m_writers;
    std::vector<int> m_parts; ///< of a construct: its Else, exits and End
    std::vector<int> m_scatters;
    std::vector<int> m_variableOf;
    std::map<int, std::vector<int>> m_sharedWrites; ///< by array
    std::vector<int> m_pending;
};

} // namespace

void removeDeadSteps(Program& program, bool keepDivisions)
{
    const Liveness liveness(program, keepDivisions);
    std::vector<ProgramStep> kept;
    // For each depth, how many of the constructs above it remain.
    std::vector<std::int16_t> depths{0};
    for (std::size_t i = 0; i < program.steps.size(); ++i) {
        ProgramStep step = program.steps[i];
        bool keep = (liveness.isLive(i) || step.op == Op::Fence || step.op == Op::LongTrip)
            && (step.op != Op::Block || liveness.isLeft(i));
        if (step.op == Op::End)
            keep = depths[step.depth] != depths.back();
        step.depth = depths[step.depth];
        if (opensConstruct(step.op))
            depths.push_back(static_cast<std::int16_t>(depths.back() + keep));
        else if (step.op == Op::End)
            depths.pop_back();
        if (keep)
            kept.push_back(step);
    }
    program.steps = std::move(kept);
}

void foldGivenValues(Program& program)
{
    auto values = constantsByRegister(program);
    std::vector<const ProgramStep*> sums(values.size());
    for (ProgramStep& step : program.steps) {
        const auto a = values[step.a];
        const auto b = values[step.b];
        if (step.op == Op::Given)
            values[step.result] = step.number;
        else if (step.op == Op::Index && a && b)
            values[step.result] = addScaled(*a, *b, step.number);
        else if (isArithmetic(step.op) && a && b && !(divides(step.op) && *b == 0))
            values[step.result] = evaluate(step.op, step.type, *a, *b);
        else if (step.op == Op::Add && b && (step.type == Scalar::I64 || step.type == Scalar::U64))
            sums[step.result] = &step;
        for (; step.op == Op::Access && sums[step.a]; step.a = sums[step.a]->a)
            step.number = addScaled(step.number, *values[sums[step.a]->b]);
        if (step.result && values[step.result])
            program.constants.emplace_back(step.result, *values[step.result]);
    }
    std::erase_if(program.steps, [&](const ProgramStep& step) {
        return (step.op == Op::Fence && !step.number) || step.op == Op::LongTrip
            || (step.result && values[step.result]);
    });
}

void hoistInvariants(Program& program)
{
    enum class Varies : std::uint8_t { ByThread, ByBlock, ByPath };
    const auto constants = constantsByRegister(program);
    std::vector<Varies> varies(constants.size());
    const auto variationOf
        = [&](const ProgramStep& step) { return step.result ? varies[step.result] : Varies::ByPath; };
    for (const ProgramStep& step : program.steps) {
        Varies own = step.op >= Op::Copy || mayTrap(step, constants) ? Varies::ByPath : Varies::ByThread;
        if (blockAxisOf(step) >= 0)
            own = Varies::ByBlock;
        if (step.result)
            varies[step.result] = std::max({own, varies[step.a], varies[step.b], varies[step.c]});
    }
    std::vector<ProgramStep> ordered;
    for (Varies tier : {Varies::ByThread, Varies::ByBlock, Varies::ByPath}) {
        if (tier == Varies::ByBlock)
            program.setupSteps = static_cast<int>(ordered.size());
        std::copy_if(program.steps.begin(), program.steps.end(), std::back_inserter(ordered),
                     [&](const ProgramStep& step) { return variationOf(step) == tier; });
    }
    program.steps = std::move(ordered);
}

void link(Program& program)
{
    std::vector<Register> numbers(static_cast<std::size_t>(program.registers));
    Register count = 1;
    std::vector<bool> placed(program.variables.size());
    for (const ProgramStep& step : program.steps) {
        if ((step.op != Op::Gather && step.op != Op::Scatter) || placed[step.target])
            continue;
        placed[step.target] = true;
        IndexedVariable& variable = program.variables[step.target];
        const Register first = std::exchange(variable.first, count);
        for (Register i = 0; i < std::ssize(variable.leaves); ++i)
            numbers[first + i] = count++;
    }

    std::vector<int> open;
    for (int i = 0; i < std::ssize(program.steps); ++i) {
        ProgramStep& step = program.steps[i];
        for (Register* reg : {&step.result, &step.a, &step.b, &step.c}) {
            if (*reg && !numbers[*reg])
                numbers[*reg] = count++;
            *reg = numbers[*reg];
        }
        if (blockAxisOf(step) >= 0)
            program.usesBlockIndex[blockAxisOf(step)] = true;
        program.followsSharedValues |= step.op == Op::SharedRead;
        // A variable that is written where it was declared has no other lanes to keep.
        if ((step.op == Op::Move || step.op == Op::Scatter) && step.depth >= std::ssize(open))
            step.depth = -1;
        if (step.op == Op::Repeat)
            step.target = open.back() + 1;
        if (opensConstruct(step.op)) {
            open.push_back(i);
            program.depth = std::max(program.depth, static_cast<int>(open.size()));
        } else if (step.op == Op::End) {
            program.steps[open.back()].target = i;
            open.pop_back();
        }
    }

    std::vector<int> joins{static_cast<int>(program.steps.size())};
    for (auto i = std::ssize(program.steps); i-- > 0;) {
        ProgramStep& step = program.steps[i];
        step.next = joins.back();
        if (step.op == Op::End)
            joins.push_back(static_cast<int>(i));
        else if (step.op == Op::Else)
            joins.back() = static_cast<int>(i);
        else if (opensConstruct(step.op))
            joins.pop_back();
    }

    std::erase_if(program.constants, [&](const auto& entry) { return !numbers[entry.first]; });
    for (auto& [reg, value] : program.constants)
        reg = numbers[reg];
    program.registers = count;
}

} // namespace coalescope::ir
