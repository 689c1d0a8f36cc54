#include "model/profile/counters.h"

#include "model/profile/kernelnames.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace coalescope::profiling {

namespace {

const char* suffixOf(Operation operation)
{
    return std::array{"ld", "st", "atom"}.at(static_cast<std::size_t>(operation));
}

void addTransferCounters(std::vector<Counter>& table, Space space, Operation operation)
{
    const std::string kind = fmt::format("mem_{}_op_{}", nameOf(space), suffixOf(operation));
    const auto add = [&](fmt::format_string<const std::string&> name, Measure measure, unsigned forms = AnyForm) {
        table.push_back({{fmt::format(name, kind)}, {measure, space, operation, forms}});
    };
    add("l1tex__t_requests_pipe_lsu_{}.sum", Measure::Requests);
    add("l1tex__t_sectors_pipe_lsu_{}.sum", Measure::Sectors);
    add("l1tex__t_bytes_pipe_lsu_{}.sum", Measure::Bytes);
    add("l1tex__average_t_sectors_per_request_pipe_lsu_{}.ratio", Measure::SectorsPerRequest);
    if (space == Space::Global) {
        add("smsp__sass_average_data_bytes_per_sector_{}.ratio", Measure::BytesPerSector, Plain);
        add("smsp__sass_average_data_bytes_per_sector_{}.pct", Measure::PercentUsed, Plain);
    }
}

/// An atomic whose result is not used is a reduction, which has a counter of its own.
void addAtomicCounter(std::vector<Counter>& table, const char* unit, Measure measure)
{
    const std::string stem = fmt::format("l1tex__t_{}_pipe_lsu_mem_global_op_", unit);
    table.push_back({{stem + "atom.sum", stem + "red.sum"}, {measure, Space::Global, Operation::Atomic}});
}

void addInstructionCounters(std::vector<Counter>& table, const std::string& kind, Operation operation, Form form)
{
    const Quantity requests{Measure::Requests, Space::Shared, operation, form};
    for (const char* unit : {"smsp", "sm"})
        table.push_back({{fmt::format("{}__sass_inst_executed_op_{}.sum", unit, kind)}, requests});
    for (const char* unit : {"smsp", "sm"})
        table.push_back({{fmt::format("{}__inst_executed_op_{}.sum", unit, kind)}, requests, Extra::IdleInstructions});
}

void addBankCounters(std::vector<Counter>& table, Operation operation)
{
    const std::string op = suffixOf(operation);
    addInstructionCounters(table, "shared_" + op, operation, Plain);
    if (operation != Operation::Atomic)
        addInstructionCounters(table, operation == Operation::Load ? "ldsm" : "shared_stsm", operation, Matrix);
    table.push_back({{fmt::format("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum", op)},
                     {Measure::Wavefronts, Space::Shared, operation, Plain | Matrix},
                     Extra::OtherTraffic});
    table.push_back({{fmt::format("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum", op)},
                     {Measure::Conflicts, Space::Shared, operation, Plain | Matrix},
                     Extra::OtherTraffic});
}

std::vector<Counter> makeCounters()
{
    std::vector<Counter> table;
    for (const Operation operation : {Operation::Load, Operation::Store})
        addTransferCounters(table, Space::Global, operation);
    addAtomicCounter(table, "requests", Measure::Requests);
    addAtomicCounter(table, "sectors", Measure::Sectors);
    table.push_back({{"memory_l2_theoretical_sectors_global"}, {Measure::AddressedSectors, Space::Global}});
    table.push_back(
        {{"derived__memory_l2_theoretical_sectors_global_excessive"}, {Measure::ExcessSectors, Space::Global}});

    for (const Operation operation : allOperations)
        addBankCounters(table, operation);
    addInstructionCounters(table, "ldgsts", Operation::Store, AsyncCopy);
    table.push_back({{"smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ldgsts.sum"},
                     {Measure::Wavefronts, Space::Shared, Operation::Store, AsyncCopy}});
    table.push_back({{std::string(addressedWavefrontsMetric)}, {Measure::Wavefronts, Space::Shared}});
    table.push_back({{"derived__memory_l1_wavefronts_shared_excessive"}, {Measure::Conflicts, Space::Shared}});
    table.push_back({{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
                     {Measure::Conflicts, Space::Shared, std::nullopt, Plain | Matrix},
                     Extra::OtherTraffic});

    for (const Operation operation : {Operation::Load, Operation::Store})
        addTransferCounters(table, Space::Local, operation);
    return table;
}

} // namespace

const std::vector<Counter>& counters()
{
    static const std::vector<Counter> table = makeCounters();
    return table;
}

const MetricNames& metricNames()
{
    static const MetricNames names = [] {
        MetricNames all{std::string(spillMetric)};
        for (const Counter& counter : counters())
            all.insert(counter.names.begin(), counter.names.end());
        return all;
    }();
    return names;
}

std::string commandToCollect(std::span<const PredictedAccess> accesses, const std::string& kernel)
{
    std::vector<std::string> names;
    std::vector<Quantity> named;
    for (const auto& [counterNames, quantity, extra] : counters()) {
        const bool isCost = quantity.measure == Measure::Sectors || quantity.measure == Measure::Wavefronts;
        const bool isBasic = isCost || quantity.measure == Measure::Requests || quantity.measure == Measure::Conflicts;
        const bool isMade = sumOf(accesses, quantity).requests > 0 || quantity.space == Space::Local;
        if (isBasic && isMade && (quantity.operation || isCost) && std::ranges::find(named, quantity) == named.end()) {
            named.push_back(quantity);
            names.insert(names.end(), counterNames.begin(), counterNames.end());
        }
    }
    // The command is meant for a shell, so only a plain name goes into it.
    const std::string name = bareKernelName(kernel);
    const bool isPlain = std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
    return fmt::format("ncu --csv --log-file profile.csv{} --metrics {} PROGRAM",
                       isPlain && !name.empty() ? " --kernel-name " + name : "", fmt::join(names, ","));
}

} // namespace coalescope::profiling
