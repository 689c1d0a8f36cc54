#include "model/inputs/profile/collector.h"

#include "model/inputs/profile/numbers.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace coalescope::nsight {

namespace {

/// A number in advice. It is the last word before `after`, in a piece of advice that holds `topic`.
struct AdviceFigure {
    std::string_view topic;
    std::string_view after;
    std::string_view metric;
    double rounding = 0;
};

constexpr std::array<AdviceFigure, 12> adviceFigures{{
    {"pattern for shared loads", " shared load requests", "smsp__sass_inst_executed_op_shared_ld.sum"},
    {"pattern for shared loads", " bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"},
    {"pattern for shared loads", " wavefronts for shared", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {"pattern for shared stores", " shared store requests", "smsp__sass_inst_executed_op_shared_st.sum"},
    {"pattern for shared stores", " bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"},
    {"pattern for shared stores", " wavefronts for shared", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
    {"uncoalesced shared accesses", " excessive wavefronts", "derived__memory_l1_wavefronts_shared_excessive"},
    {"uncoalesced shared accesses", " wavefronts)", "memory_l1_wavefronts_shared"},
    {"uncoalesced global accesses", " excessive sectors", "derived__memory_l2_theoretical_sectors_global_excessive"},
    {"uncoalesced global accesses", " sectors)", "memory_l2_theoretical_sectors_global"},
    {"pattern for global loads", " of the 32 bytes", "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio",
     0.05},
    {"pattern for global stores", " of the 32 bytes", "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio",
     0.05},
}};

} // namespace

Collector::Collector(const MetricNames& wanted)
    : m_wanted(wanted)
{
}

void Collector::fail(const std::string& cause) const
{
    throw InputError(cause, {.line = m_line});
}

ProfiledLaunch& Collector::startLaunch(std::string_view kernel)
{
    if (m_launches.size() == mostProfiledLaunches)
        fail(fmt::format("an export may hold {} launches: choose some with --kernel-name or --launch-count",
                         grouped(mostProfiledLaunches)));
    if (kernel.size() > longestProfiledName)
        fail(fmt::format("a kernel's name may have {}", byteSize(longestProfiledName)));
    return m_launches.emplace_back(ProfiledLaunch{.kernel = std::string(kernel)});
}

ProfiledLaunch& Collector::launch()
{
    return m_launches.empty() ? startLaunch({}) : m_launches.back();
}

void Collector::describeLaunch(std::string_view grid, std::string_view block, std::string_view capability,
                               std::string_view invocations)
{
    ProfiledLaunch& described = launch();
    described.grid = readDim3(grid, 1);
    described.block = readDim3(block, 1);
    std::string version(capability);
    std::ranges::replace(version, ',', '.');
    if (const std::optional<double> number = parseReal(version); number > 0 && number < 100)
        described.cudaArch = static_cast<int>(std::lround(*number * 100));
    described.invocations = std::max<std::uint64_t>(1, onThisLine([&] { return readCount(invocations); }));
}

std::string_view Collector::metricNamed(std::string_view label) const
{
    // --print-metric-name label-name gives both.
    if (const std::size_t open = label.rfind('('); open != std::string_view::npos && label.ends_with(')'))
        label = label.substr(open + 1, label.size() - open - 2);
    if (label == "Local Memory Spilling Requests")
        label = "derived__local_spilling_requests";
    const auto found = m_wanted.find(lowered(label));
    return found == m_wanted.end() ? std::string_view() : *found;
}

void Collector::addMetric(std::string_view metric, std::string_view unit, std::string_view value)
{
    const bool isAverage = launch().invocations > 1 || metric.ends_with(".ratio") || metric.ends_with(".pct");
    if (!holdsValue(value))
        return;
    // --print-metric-instances lists the parts of a value after it.
    const std::string_view total = trimmed(value.substr(0, value.find(" (")));
    const double scale = onThisLine([&] { return scaleOf(unit); });
    m_cells.push_back({m_launches.size() - 1, metric, std::string(total), scale, scale == 1 && !isAverage, m_line});
}

void Collector::addAdvice(std::string_view text)
{
    for (const AdviceFigure& figure : adviceFigures) {
        const std::size_t end = text.find(figure.after);
        if (end == std::string_view::npos || !holdsText(text, figure.topic) || !m_wanted.contains(figure.metric))
            continue;
        const std::string_view before = text.substr(0, end);
        const std::string_view word = before.substr(before.rfind(' ') + 1);
        if (word.empty() || word.find_first_not_of("0123456789.,") != std::string_view::npos)
            continue;
        const char mark = decimalMarkOf(word, true).value_or('.');
        const double value = onThisLine([&] { return readNumber(word, mark).value; });
        launch().metrics.emplace(figure.metric, MetricValue{value, figure.rounding, true});
    }
}

std::vector<ProfiledLaunch> Collector::finish()
{
    std::set<char> marks;
    for (const Cell& cell : m_cells) {
        if (const std::optional<char> mark = decimalMarkOf(cell.text, cell.isWhole))
            marks.insert(*mark);
    }
    for (const Cell& cell : m_cells) {
        m_line = cell.line;
        // Nsight Compute never writes three decimals, but a spreadsheet does, of a value that is scaled or a ratio.
        const bool isRatio = cell.metric.ends_with(".ratio") || cell.metric.ends_with(".pct");
        std::optional<char> mark = decimalMarkOf(cell.text, cell.scale == 1 && !isRatio);
        if (!mark && marks.size() != 1 && cell.text.find_first_of(".,") != std::string::npos)
            fail(fmt::format("{} can be read with or without decimals: export again with --print-units base",
                             inQuotes(cell.text)));
        if (!mark)
            mark = marks.empty() ? '.' : *marks.begin();
        const MetricValue value = onThisLine([&] { return readNumber(cell.text, *mark, cell.scale); });
        if (cell.isWhole && value.value != std::round(value.value))
            fail(fmt::format("{} is {}, which is not a whole number", cell.metric, inQuotes(cell.text)));
        m_launches[cell.launch].metrics.insert_or_assign(std::string(cell.metric), value);
    }

    // The source page may print one launch twice.
    const auto repeats = std::ranges::unique(m_launches, [](const ProfiledLaunch& a, const ProfiledLaunch& b) {
        return a.hasInstructionCounts && a.kernel == b.kernel && a.warps == b.warps && a.instructions == b.instructions;
    });
    m_launches.erase(repeats.begin(), repeats.end());
    return std::move(m_launches);
}

} // namespace coalescope::nsight
