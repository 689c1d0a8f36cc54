#include "model/frontends/ptx/semantics/operation.h"

#include "model/text/words.h"

#include <algorithm>

namespace coalescope::ptx {

namespace {

Results followed(Thread& thread, const Statement& statement)
{
    const std::vector<DataType> types = statement.types();
    if (std::ranges::any_of(types, [](const DataType& type) { return !type.scalar; }))
        return {};
    const Computation computation{thread, statement, types.empty() ? Scalar::I32 : *types.back().scalar};
    for (const auto family : {numberInstructions, bitInstructions, warpInstructions}) {
        for (const InstructionRow& row : family()) {
            if (isOneOf(statement.name(), row.names))
                return row.compute(computation);
        }
    }
    return {};
}

} // namespace

Results computeResults(Thread& thread, const Statement& statement)
{
    const std::size_t wanted = statement.results().size();
    Results results = wanted ? followed(thread, statement) : Results();
    if (results.size() < wanted)
        results.resize(wanted, {thread.unknownResult(statement), Scalar::I64});
    results.resize(wanted);
    return results;
}

bool isCollective(const Statement& statement)
{
    return isOneOf(statement.name(), "shfl vote activemask elect");
}

} // namespace coalescope::ptx
