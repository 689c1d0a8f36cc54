#pragma once

#include "model/inputs/trace/chartbuilder.h"
#include "model/inputs/trace/trace.h"

namespace coalescope::tracing {

/// Reduces the requests of a trace to a summary of bounded size.
class SummaryBuilder : public Sink {
public:
    SummaryBuilder(const Pipeline& pipeline, const AnalysisOptions& options);

    bool take(const Issued& issued) override;
    void endOfBatch() override;

    const RequestSelector& selector() const { return m_selector; }
    TraceSummary summary() const;

private:
    std::size_t instructionFor(const Record& record, LazySample& sample);
    void addPattern(std::size_t instruction, const Record& record, LazySample& sample);

    const Pipeline& m_pipeline;
    const AnalysisOptions& m_options;
    RequestSelector m_selector;
    std::vector<TraceInstruction> m_instructions;
    HashIndex m_instructionByKey;
    HashIndex m_patternByKey;
    ChartBuilder m_charts;
    TraceRequest m_described;
    std::chrono::steady_clock::time_point m_nextPartial;
};

} // namespace coalescope::tracing
