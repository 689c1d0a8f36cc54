#include "model/workloads/kernelinput.h"

#include "model/frontends/cuda/compile.h"
#include "model/frontends/cuda/preprocess/includes.h"
#include "model/frontends/ptx/compile.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/program/run/launch.h"
#include "model/workloads/relaidkernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace coalescope {

namespace {

/// A formula is C, which only the CUDA front end reads. So it is run there, as the index of an array of bytes.
ArrayContents tabulated(const std::string& array, const ArrayContents& contents, const Architecture& gpu)
{
    constexpr std::uint32_t elements = 1 << 18;
    const auto lanes = static_cast<std::uint32_t>(gpu.warpSize);
    const KernelOptions options{.grid = Dim3{elements / lanes}, .block = Dim3{lanes}};
    ArrayContents list{.kind = ArrayContents::Kind::List};
    try {
        const Kernel kernel = compileKernel(
            fmt::format(
                "__global__ void values(char* a) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; a[({}\n)] = 0; }}",
                contents.formula),
            options, gpu);
        if (kernel.sites.size() != 1 || firstThatClearsExact(kernel.warnings))
            throw InputError("a formula can use only i and numbers");
        for (std::uint64_t block = 0; block < kernel.grid.volume(); ++block) {
            runWarp(kernel, block, 0, [&](const IssuedRequest& issued) {
                for (int lane : Lanes(issued.request.mask))
                    list.values.push_back(
                        static_cast<std::int64_t>(issued.request.addresses[lane] - kernel.arrays.front().origin));
                return true;
            });
        }
    } catch (const InputError& error) {
        throw InputError(error.cause(), {"contents of " + array});
    }
    return list;
}

Kernel kernelOfPtx(std::string_view text, KernelOptions options, const Architecture& gpu)
{
    for (auto& [array, contents] : options.contents) {
        if (contents.kind == ArrayContents::Kind::Formula)
            contents = tabulated(array, contents, gpu);
    }
    return compilePtx(text, options, gpu);
}

/// Empty if the source includes none of them.
std::string_view templateLibraryOf(std::string_view source)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> libraries{
        {{"cute/", "CuTe"}, {"cutlass/", "CUTLASS"}, {"cub/", "CUB"}, {"thrust/", "Thrust"}}};
    for (const auto& [folder, name] : libraries) {
        for (const cuda::Include& include : cuda::includesOf(source)) {
            if (include.name.starts_with(folder))
                return name;
        }
    }
    return {};
}

Kernel kernelOfSource(std::string_view source, const KernelOptions& options, const Architecture& gpu)
{
    const auto advice = [&] {
        return fmt::format("this source uses {}, which only a compiler can read: use Compile, or --compile",
                           templateLibraryOf(source));
    };
    try {
        Kernel kernel = compileKernel(source, options, gpu);
        const auto isPassedOver
            = [](const Diagnostic& warning) { return warning.kind == Diagnostic::Kind::NotCounted; };
        if (std::ranges::any_of(kernel.warnings, isPassedOver) && !templateLibraryOf(source).empty())
            addWarning(kernel.warnings, {Diagnostic::Kind::Remark, advice()});
        return kernel;
    } catch (const LimitError&) {
        throw;
    } catch (const InputError& error) {
        if (error.place().line == 0 || templateLibraryOf(source).empty())
            throw;
        throw InputError(fmt::format("{}; {}", error.cause(), advice()), error.place());
    }
}

} // namespace

Kernel compileText(std::string_view text, const KernelOptions& options, const Architecture& gpu)
{
    return relaid(ptx::isPtx(text) ? kernelOfPtx(text, options, gpu) : kernelOfSource(text, options, gpu),
                  options.relayouts);
}

} // namespace coalescope
