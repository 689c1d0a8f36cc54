#include "model/inputs/trace/requestselector.h"

#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::tracing {
namespace {

constexpr std::size_t mostKernels = 8192;
constexpr std::size_t longestKernelName = 2048;
constexpr std::size_t longestLabel = 200;

std::string clipped(std::string_view text, std::size_t most)
{
    if (text.size() <= most)
        return validUtf8(text);
    while (most > 0 && (text[most] & 0xC0) == 0x80)
        --most;
    return validUtf8(text.substr(0, most)) + "…";
}

template <typename Wanted, typename Value>
bool allows(const std::optional<Wanted>& wanted, const Value& value)
{
    return !wanted || *wanted == value;
}

} // namespace

RequestSelector::RequestSelector(TraceFilter filter)
    : m_filter(std::move(filter))
{
}

bool RequestSelector::passes(const Record& record)
{
    if (m_kernels.empty() || record.kernel.key != m_current.key)
        meet(record.kernel);
    const Instruction& instruction = record.request.instruction;
    return m_current.wanted && allows(m_filter.space, instruction.space)
        && allows(m_filter.operation, instruction.operation) && allows(m_filter.block, record.issuer.block)
        && allows(m_filter.warp, record.issuer.warp) && allows(m_filter.launch, record.issuer.launch);
}

void RequestSelector::meet(const KernelName& name)
{
    if (const std::uint32_t* known = m_kernelByKey.find(name.key)) {
        m_current = m_kernels[*known];
        return;
    }
    m_current = {SharedText(clipped(name.text, longestKernelName)), name.key};
    const std::string& wanted = m_filter.kernel;
    const std::string plain = plainKernelName(name.text);
    m_current.wanted = wanted.empty() || wanted == name.text || wanted == m_current.name.text() || wanted == plain
        || plain.ends_with("::" + wanted) || wanted == kernelInstanceName(name.text);
    m_metWanted |= m_current.wanted;
    m_capped |= m_kernels.size() == mostKernels;
    if (m_capped)
        return;
    m_kernelByKey.set(name.key, m_kernels.size());
    m_kernels.push_back(m_current);
}

void RequestSelector::describe(const Issued& issued, TraceRequest& request) const
{
    const Record& record = issued.record;
    request.request = {record.request.instruction, record.request.mask};
    for (int lane : Lanes(record.request.mask))
        request.request.addresses[lane] = record.request.addresses[lane];
    request.counts = record.counts;
    request.site = {siteKey(record),   m_current.name,  clipped(record.label, longestLabel), record.pc,
                    record.sourceLine, record.position, record.request.instruction};
    request.launch = record.issuer.launch;
    request.block = record.issuer.block;
    request.warp = record.issuer.warp;
    request.guessed = record.guessed;
    request.file = issued.section.name;
    request.line = record.line;
    request.locator = {issued.number, issued.part, record.position};
}

std::vector<SharedText> RequestSelector::kernels() const
{
    std::vector<SharedText> names;
    names.reserve(m_kernels.size());
    for (const Kernel& kernel : m_kernels)
        names.push_back(kernel.name);
    return names;
}

void RequestSelector::checkKernelWasMet(const std::string& file) const
{
    if (m_metWanted || m_filter.kernel.empty())
        return;
    constexpr std::size_t mostNamed = 10;
    std::vector<std::string> names;
    for (const Kernel& kernel : m_kernels) {
        if (names.size() == mostNamed) {
            names.emplace_back("others");
            break;
        }
        if (!kernel.name.text().empty())
            names.push_back(inQuotes(kernelInstanceName(kernel.name.text()), 80));
    }
    throw InputError(fmt::format("no kernel is called {}: the trace {}", inQuotes(m_filter.kernel, 80),
                                 names.empty() ? "names none" : "has " + listed(names)),
                     {file});
}

const TraceSample& LazySample::get()
{
    if (!m_sample) {
        auto request = std::make_shared<TraceRequest>();
        m_selector.describe(m_issued, *request);
        m_sample = std::move(request);
    }
    return m_sample;
}

} // namespace coalescope::tracing
