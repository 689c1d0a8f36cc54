#include "model/memory/metrics.h"

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

namespace coalescope {

bool hasProfilerMetrics(const Architecture& gpu)
{
    return gpu.cudaArch >= 700 && !gpu.isTeachingModel;
}

std::vector<ProfilerMetric> profilerMetricsOf(const Instruction& instruction)
{
    if (instruction.space == Space::Constant || instruction.matrices)
        return {};
    const char* op = std::array{"ld", "st", "atom"}.at(static_cast<std::size_t>(instruction.operation));
    if (instruction.space == Space::Shared) {
        return {{"requests", fmt::format("smsp__sass_inst_executed_op_shared_{}.sum", op)},
                {"wavefronts", fmt::format("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum", op)},
                {"conflicts", fmt::format("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum", op)}};
    }
    const auto counterOf = [&](const char* unit) {
        const std::string stem = fmt::format("l1tex__t_{}_pipe_lsu_mem_{}_op_", unit, nameOf(instruction.space));
        // An atomic whose result is not used is a reduction, which has a counter of its own.
        if (instruction.operation == Operation::Atomic)
            return fmt::format("{0}atom.sum + {0}red.sum", stem);
        return fmt::format("{}{}.sum", stem, op);
    };
    return {{"requests", counterOf("requests")}, {"transactions", counterOf("sectors")}};
}

} // namespace coalescope
