#include "model/inputs/trace/trace.h"

#include "model/inputs/trace/summarybuilder.h"
#include "model/support/diagnostic.h"

#include <algorithm>

namespace coalescope {
namespace {

using tracing::Issued;

class VisitingSink : public tracing::Sink {
public:
    VisitingSink(const tracing::Pipeline& pipeline, const VisitOptions& options,
                 const std::function<bool(const TraceRequest&)>& visitor)
        : m_pipeline(pipeline)
        , m_from(options.from)
        , m_visitor(visitor)
        , m_selector(options.filter)
    {
    }

    bool take(const Issued& issued) override
    {
        if (std::pair(issued.number, issued.part) < std::pair(m_from.number, m_from.part))
            return true;
        if (!issued.record.position || !m_pipeline.startedMidway())
            return visit(issued);
        // The reader has counted each warp's instructions from where it started, not from where the warp did.
        tracing::Record record = issued.record;
        if (issued.number == m_from.number && m_from.position) {
            m_located = record.issuer;
            m_missed = m_from.position - std::min(m_from.position, record.position);
        }
        record.position
            = record.issuer == m_located ? std::min(record.position + m_missed, TraceSite::lastPosition) : 0;
        return visit({record, issued.section, issued.number, issued.part});
    }

private:
    bool visit(const Issued& issued)
    {
        if (!m_selector.passes(issued.record))
            return true;
        m_selector.describe(issued, m_request);
        return m_visitor(m_request);
    }

    const tracing::Pipeline& m_pipeline;
    TraceLocator m_from;
    const std::function<bool(const TraceRequest&)>& m_visitor;
    tracing::RequestSelector m_selector;
    TraceRequest m_request;
    std::optional<tracing::Issuer> m_located;
    std::uint32_t m_missed = 0;
};

} // namespace

TraceKind identifyTrace(const Input& input)
{
    const tracing::Recognition found = tracing::traceFilesOf(input).first;
    return {found.format ? std::optional(found.format->id) : std::nullopt, found.refusal, found.architectureId};
}

TraceSummary analyseTrace(const Input& input, const Architecture& gpu, const AnalysisOptions& options, const Job& job)
{
    tracing::Pipeline pipeline(input, gpu, options.relayout, job);
    tracing::SummaryBuilder builder(pipeline, options);
    pipeline.run(builder, options.threads);
    builder.selector().checkKernelWasMet(input.name());
    TraceSummary summary = builder.summary();
    summary.complete = true;
    summary.index = std::make_shared<const tracing::Index>(pipeline.takeIndex());
    job.report(1);
    return summary;
}

std::vector<Diagnostic> visitTrace(const Input& input, const Architecture& gpu, const VisitOptions& options,
                                   const std::function<bool(const TraceRequest&)>& visitor, const Job& job)
{
    tracing::Pipeline pipeline(input, gpu, options.relayout, job);
    VisitingSink sink(pipeline, options, visitor);
    pipeline.run(sink, 1, options.from.number, options.summary ? options.summary->index.get() : nullptr);
    return pipeline.warnings();
}

std::optional<TraceRequest> fetchRequest(const Input& input, const Architecture& gpu, const TraceLocator& locator,
                                         const TraceSummary* summary, const Job& job, const Relayout& relayout)
{
    std::optional<TraceRequest> found;
    // A locator from another GPU may name a part that this one does not issue: it then gets the last there is.
    const auto keep = [&](const TraceRequest& request) {
        if (request.locator.number != locator.number)
            return false;
        found = request;
        return request.locator.part < locator.part;
    };
    visitTrace(input, gpu, {.from = {locator.number, 0, locator.position}, .summary = summary, .relayout = relayout},
               keep, job);
    return found;
}

} // namespace coalescope
