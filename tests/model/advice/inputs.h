#pragma once

#include "model/advice/advice.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/workload.h"
#include "tests/support/suites.h"

namespace coalescope::test {

inline UserInput kernelInput(std::string source, std::map<std::string, std::string> values = {})
{
    UserInput input{.kind = InputKind::Kernel, .source = std::move(source)};
    input.kernelOptions.values = std::move(values);
    return input;
}

/// A file under tests/data/h100.
inline UserInput storedKernel(const std::string& path, std::map<std::string, std::string> values = {})
{
    return kernelInput(fileText(sourcePath("tests/data/h100/" + path)), std::move(values));
}

/// A kernel of one block of 32 × 32 threads around these statements.
inline UserInput kernelAround(const std::string& statements, const std::string& above = {})
{
    return kernelInput("// launch: grid=1 block=32,32\n" + above
                       + "\n__global__ void kernel(float* out, const float* in, const int* index) {\n"
                         "  int x = threadIdx.x, y = threadIdx.y;\n  "
                       + statements + "\n}\n");
}

inline UserInput patternInput(Space space, std::string index, std::string type = "float")
{
    return {.pattern = {.space = space, .type = std::move(type), .index = std::move(index)}};
}

inline Totals totalsOf(const UserInput& input, const GpuChoice& gpu = {})
{
    return prepareWorkload(input, gpu)->analyze().totals;
}

} // namespace coalescope::test
