#pragma once

#include "model/inputs/trace/pipeline.h"

namespace coalescope::tracing {

/// Applies a filter, and describes the requests that pass. It knows the kernels met so far.
class RequestSelector {
public:
    explicit RequestSelector(TraceFilter filter);

    /// Also makes the record's kernel the current one, which `describe` refers to.
    bool passes(const Record& record);
    void describe(const Issued& issued, TraceRequest& request) const;

    std::vector<SharedText> kernels() const;
    bool kernelsAreCapped() const { return m_capped; }
    /// Throws InputError if the filter names a kernel that was never met.
    void checkKernelWasMet(const std::string& file) const;

private:
    struct Kernel {
        SharedText name;
        std::uint64_t key = 0;
        bool wanted = false;
    };

    void meet(const KernelName& name);

    TraceFilter m_filter;
    std::vector<Kernel> m_kernels;
    HashIndex m_kernelByKey;
    Kernel m_current;
    bool m_capped = false;
    bool m_metWanted = false;
};

/// Describes a request at most once, however many lists keep it.
class LazySample {
public:
    LazySample(const RequestSelector& selector, const Issued& issued)
        : m_selector(selector)
        , m_issued(issued)
    {
    }

    const TraceSample& get();

private:
    const RequestSelector& m_selector;
    const Issued& m_issued;
    TraceSample m_sample;
};

} // namespace coalescope::tracing
