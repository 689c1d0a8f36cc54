#pragma once

#include "model/frontends/cuda/host/hostlaunch.h"
#include "model/frontends/cuda/lower/lowering.h"

#include <optional>

namespace coalescope::cuda {

class HostValues;

/// Evaluates the parts of a `<<<…>>>`. Each part that cannot be followed is left out, and the others still count.
class LaunchReader {
public:
    LaunchReader(Lowering& lowering, HostValues& values, FunctionNode kernel);

    HostLaunch read(LaunchNode launch);

private:
    HostLaunch::Size sizeOf(const Node* written);
    Symbols templateArgumentsOf(LaunchNode launch);
    Value argumentOf(const Node& written, std::optional<VariableNode> parameter);
    Value pointerOf(const Node& written, VariableNode parameter);

    Lowering& m_lowering;
    HostValues& m_values;
    FunctionNode m_kernel;
};

} // namespace coalescope::cuda
