#pragma once

#include "model/memory/rules.h"
#include "model/workloads/workload.h"

namespace coalescope {

class LanesWorkload : public Workload {
public:
    LanesWorkload(LanesInput input, Architecture gpu);

    bool isOneAccess() const override { return true; }

    Report analyze(const Job& job, const PartialReport& partial) const override;
    Shown show(const Selection& selection, const Job& job) const override;
    void forEachRequest(const Visitor& visit, const Job& job) const override;

private:
    int warps() const;
    std::string label() const;
    Request requestOf(int warp, int part) const;

    LanesInput m_input;
    Split m_split;
};

} // namespace coalescope
