#pragma once

#include "model/frontends/cuda/compile.h"
#include "model/memory/catalog.h"
#include "model/program/run/launch.h"
#include "tests/support/suites.h"

namespace coalescope::test {

/// A compiled kernel and the counts of its whole launch.
struct Counted {
    Kernel kernel;
    LaunchTotals launch;

    explicit Counted(Kernel compiled)
        : kernel(std::move(compiled))
        , launch(countLaunch(kernel))
    {
    }

    explicit Counted(std::string_view source, const KernelOptions& options = {}, std::string_view gpu = "sm_90")
        : Counted(compileKernel(source, options, architectureNamed(gpu)))
    {
    }

    Counts total(Space space, Operation operation) const
    {
        Totals totals;
        for (std::size_t i = 0; i < kernel.sites.size(); ++i)
            totals.add(kernel.sites[i].instruction, launch.sites[i].counts);
        return totals.at(space, operation);
    }

    /// One to a line. Those that make a count inexact start with "inexact".
    QString warnings() const
    {
        QString text;
        for (const auto* list : {&kernel.warnings, &launch.warnings}) {
            for (const Diagnostic& warning : *list)
                text += asQString((warning.clearsExact() ? "inexact " : "") + warning.text() + "\n");
        }
        return text;
    }

    /// "load 4, store 16": the instructions in the order of the program.
    QString instructions(Space space) const
    {
        QStringList all;
        for (const AccessSite& site : kernel.sites) {
            if (site.instruction.space == space)
                all << QString("%1 %2")
                           .arg(asQString(std::string(site.instruction.verb())))
                           .arg(site.instruction.width);
        }
        return all.join(", ");
    }

    /// "n=32? step=1": a question mark follows what was invented.
    QString parameters() const
    {
        QStringList all;
        for (const Parameter& parameter : kernel.parameters) {
            const std::string value = parameter.typeName.empty() ? std::to_string(parameter.value) : parameter.typeName;
            if (parameter.kind != Parameter::Kind::PointerOffset || parameter.value != 0)
                all << asQString(parameter.name + "=" + value + (parameter.invented ? "?" : ""));
        }
        all.sort();
        return all.join(" ");
    }
};

inline std::vector<IssuedRequest> requestsOfWarp(const Kernel& kernel, std::uint64_t block = 0, int warp = 0)
{
    std::vector<IssuedRequest> requests;
    runWarp(kernel, block, warp, [&](const IssuedRequest& issued) {
        requests.push_back(issued);
        return true;
    });
    return requests;
}

/// In bytes from the start of the array.
inline std::int64_t offsetOf(const Kernel& kernel, const IssuedRequest& issued, int lane)
{
    return static_cast<std::int64_t>(issued.request.addresses[lane] - kernel.arrays.at(issued.array).start);
}

/// A kernel of one warp around `body`, which has `t`, `n` = 5 and three arrays.
inline std::string oneWarpKernel(const std::string& body, const std::string& declarations = {})
{
    return "// launch: grid=1 block=32 n=5\n" + declarations
        + "\n__global__ void k(char* out, float* x, const int* idx, int n) { const int t = threadIdx.x;\n" + body
        + "\n}";
}

} // namespace coalescope::test
