#include "model/inputs/trace/summarybuilder.h"

#include "model/inputs/trace/trace.h"
#include "model/support/diagnostic.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr std::size_t mostInstructions = 20000;
constexpr std::size_t mostPatternsOfOne = 64;
/// Past this, only a new instruction gets a pattern listed.
constexpr std::size_t mostPatternsOfAll = 24000;
constexpr std::chrono::milliseconds betweenPartials(250);

} // namespace

SummaryBuilder::SummaryBuilder(const Pipeline& pipeline, const AnalysisOptions& options)
    : m_pipeline(pipeline)
    , m_options(options)
    , m_selector(options.filter)
{
}

bool SummaryBuilder::take(const Issued& issued)
{
    const Record& record = issued.record;
    if (!m_selector.passes(record))
        return true;
    LazySample sample(m_selector, issued);
    const std::size_t position = instructionFor(record, sample);
    TraceInstruction& instruction = m_instructions[position];
    instruction.counts += record.counts;
    instruction.guessedRequests += record.guessed;
    if (wastesMore(record.counts, instruction.worst->counts))
        instruction.worst = sample.get();
    addPattern(position, record, sample);
    m_charts.add(issued, sample);

    if (m_options.onRequest) {
        m_selector.describe(issued, m_described);
        m_options.onRequest(m_described);
    }
    return true;
}

std::size_t SummaryBuilder::instructionFor(const Record& record, LazySample& sample)
{
    if (const std::uint32_t* known = m_instructionByKey.find(siteKey(record)))
        return *known;
    const Instruction& kind = record.request.instruction;
    const bool full = m_instructions.size() >= mostInstructions;
    if (const std::uint32_t* others = full ? m_instructionByKey.find(hashOf(kind)) : nullptr)
        return *others;
    const TraceSite site = full
        ? TraceSite{.key = hashOf(kind), .label = "other instructions: " + kind.text(), .instruction = kind}
        : sample.get()->site;
    m_instructions.push_back({.site = site, .worst = sample.get()});
    return m_instructionByKey.set(site.key, m_instructions.size() - 1);
}

void SummaryBuilder::addPattern(std::size_t instruction, const Record& record, LazySample& sample)
{
    std::vector<TracePattern>& patterns = m_instructions[instruction].patterns;
    const std::uint64_t key = hashOfAll(record.pattern, instruction);
    if (const std::uint32_t* known = m_patternByKey.find(key)) {
        ++patterns[*known].requests;
    } else if (patterns.empty() || (patterns.size() < mostPatternsOfOne && m_patternByKey.size() < mostPatternsOfAll)) {
        m_patternByKey.set(key, patterns.size());
        patterns.push_back({1, sample.get()});
    } else {
        ++m_instructions[instruction].unlistedRequests;
    }
}

void SummaryBuilder::endOfBatch()
{
    if (!m_options.onPartial || m_instructions.empty() || std::chrono::steady_clock::now() < m_nextPartial)
        return;
    m_options.onPartial(summary());
    m_nextPartial = std::chrono::steady_clock::now() + betweenPartials;
}

TraceSummary SummaryBuilder::summary() const
{
    TraceSummary summary{.format = m_pipeline.kind().format->id,
                         .requestsInTrace = m_pipeline.requestsRead(),
                         .instructions = m_instructions,
                         .charts = m_charts.charts(),
                         .warnings = m_pipeline.warnings()};
    for (const SharedText& name : m_selector.kernels())
        summary.kernels.push_back({name});
    for (TraceInstruction& instruction : summary.instructions) {
        summary.instructionByKey.emplace(instruction.site.key, summary.instructionByKey.size());
        summary.totals.add(instruction.site.instruction, instruction.counts);
        std::stable_sort(instruction.patterns.begin(), instruction.patterns.end(),
                         [](const TracePattern& a, const TracePattern& b) { return a.requests > b.requests; });
    }
    const auto capped = [&](std::size_t count, std::string_view noun) {
        summary.warnings.push_back({Diagnostic::Kind::Remark,
                                    fmt::format("only the first {} are listed one by one, though the totals include "
                                                "all: choose a kernel to see the others",
                                                counted(count, noun))});
    };
    if (m_selector.kernelsAreCapped())
        capped(summary.kernels.size(), "kernel");
    if (m_instructions.size() > mostInstructions)
        capped(mostInstructions, "instruction");
    return summary;
}

} // namespace coalescope::tracing
