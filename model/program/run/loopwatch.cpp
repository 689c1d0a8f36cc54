#include "model/program/run/loopwatch.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace coalescope::ir {

namespace {

/// How far the left side of the loop's `a < b` is from the right, in lane 0. Nothing for any other test.
std::optional<double> gapOf(const Program& program, const ProgramStep& loop, std::span<const WarpValue> registers)
{
    const std::span<const ProgramStep> body(&loop, &program.steps[static_cast<std::size_t>(loop.target)]);
    const auto test = std::find_if(body.begin(), body.end(), [&](const ProgramStep& step) {
        return step.op == Op::Keep && step.depth == loop.depth;
    });
    if (test == body.end())
        return std::nullopt;
    const auto comparison
        = std::find_if(body.begin(), test, [&](const ProgramStep& step) { return step.result == test->a; });
    if (comparison == test || (comparison->op != Op::Less && comparison->op != Op::LessEqual)
        || isFloat(comparison->type))
        return std::nullopt;
    return static_cast<double>(registers[comparison->b].base) - static_cast<double>(registers[comparison->a].base);
}

} // namespace

void LoopWatch::check(const Program& program, const ProgramStep& loop, std::span<const WarpValue> registers,
                      std::uint64_t work)
{
    if (std::exchange(m_loop, &loop) != &loop) {
        m_firstGap = gapOf(program, loop, registers);
        m_firstWork = work;
    }
    if (work <= limits::runWork)
        return;

    const std::optional<double> gap = gapOf(program, loop, registers);
    // A counter that has passed its bound and still runs has wrapped around.
    if (!gap || !m_firstGap || *gap < 0 || (*gap >= *m_firstGap && work > m_firstWork)) {
        program.source->exceed(loop.span,
                               fmt::format("this loop is still running at the limit of {} steps: it may never end",
                                           grouped(limits::runWork)));
    }
    const double workPerUnit = static_cast<double>(work - m_firstWork) / std::max(*m_firstGap - *gap, 1.0);
    if (static_cast<double>(work) + std::max(*gap, 0.0) * workPerUnit > static_cast<double>(limits::countedLoopWork)) {
        program.source->exceed(loop.span,
                               fmt::format("this loop would run past the limit of {} steps: give it fewer trips",
                                           grouped(limits::countedLoopWork)));
    }
}

} // namespace coalescope::ir
