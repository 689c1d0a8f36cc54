#include "model/frontends/ptx/compile.h"

#include "model/frontends/ptx/kernelchoice.h"
#include "model/frontends/ptx/lower/lowering.h"
#include "model/frontends/ptx/lower/names.h"
#include "model/frontends/ptx/lower/sourcelines.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/memory/launchlimits.h"
#include "model/program/ir/launchline.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace coalescope::ptx {

namespace {

std::optional<Dim3> sizeIn(const Function& entry, std::string_view directive)
{
    const auto found = entry.directives.find(directive);
    if (found == entry.directives.end() || found->second.empty())
        return std::nullopt;
    std::vector<std::int64_t> numbers = found->second;
    numbers.resize(3, 1);
    const auto at = [&](std::size_t axis) {
        return static_cast<std::uint32_t>(std::clamp<std::int64_t>(numbers[axis], 1, 1 << 20));
    };
    return Dim3{at(0), at(1), at(2)};
}

/// How many the assembler may give a thread before it must spill some to local memory.
std::int64_t registerLimitOf(const Function& entry)
{
    constexpr std::int64_t ofThread = 255;
    constexpr std::int64_t ofMultiprocessor = 65536;
    const std::optional<Dim3> block = sizeIn(entry, ".reqntid") ? sizeIn(entry, ".reqntid") : sizeIn(entry, ".maxntid");
    const std::int64_t threads
        = static_cast<std::int64_t>(std::min<std::uint64_t>(block.value_or(Dim3()).volume(), 1024))
        * sizeIn(entry, ".minnctapersm").value_or(Dim3()).x;
    return std::min<std::int64_t>(
        {ofThread, ofMultiprocessor / threads, sizeIn(entry, ".maxnreg").value_or(Dim3{ofThread}).x});
}

void warnOfAssembler(Kernel& kernel, const Function& entry, const Lowered& lowered)
{
    // An H100's assembler kept an array of 4 words in registers, and left one of 32 in memory.
    constexpr std::uint64_t smallFrame = 64;
    const Place place{{}, entry.line};
    if (lowered.localBytes > 0 && lowered.localBytes <= smallFrame)
        addWarning(
            kernel.warnings,
            {Diagnostic::Kind::Optimised,
             fmt::format(
                 "local memory is counted as the PTX has it, but the assembler may keep so few as {} in registers",
                 counted(lowered.localBytes, "byte")),
             place});
    if (const std::int64_t limit = registerLimitOf(entry); lowered.registers > limit)
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::Optimised,
                    fmt::format("about {} registers are in use at once and a thread may have {}, so the assembler may "
                                "spill some to local memory. Spills are not counted",
                                lowered.registers, limit),
                    place});
}

void warnOfLaunch(Kernel& kernel, const Module& module, const Function& entry, const Lowered& lowered)
{
    const Architecture& gpu = *kernel.gpu;
    if (const auto required = sizeIn(entry, ".reqntid"); required && required != kernel.block)
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::CannotRun,
                    fmt::format("this kernel was compiled for a block of {} threads, and would not start with another",
                                sizeText(*required))});
    const std::string_view digits = module.target.substr(module.target.find('_') + 1);
    const std::int64_t target = parseInteger(digits.substr(0, digits.find_first_not_of("0123456789"))).value_or(0);
    if (!gpu.isTeachingModel && (!gpu.cudaArch || target > gpu.cudaArch / 10))
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::CannotRun,
                    fmt::format("{} cannot run this PTX. Its accesses are counted as they stand, and code for that GPU "
                                "may have others",
                                gpu.id)});
    if (lowered.usesLanes && gpu.warpSize != 32)
        addWarning(kernel.warnings,
                   {Diagnostic::Kind::Guessed,
                    fmt::format("this PTX takes a warp to have 32 lanes, and {} has {}", gpu.id, gpu.warpSize)});
    addWarnings(kernel.warnings,
                brokenLaunchLimits(gpu,
                                   {kernel.grid, kernel.block, kernel.sharedBytes, kernel.dynamicSharedBytes,
                                    lowered.constantBytes, sizeIn(entry, ".maxntid").value_or(Dim3{0}).volume()}));
}

} // namespace

} // namespace coalescope::ptx

namespace coalescope {

Kernel compilePtx(std::string_view text, const KernelOptions& options, const Architecture& gpu)
{
    const ptx::Module module = ptx::parseModule(text);
    const ir::LaunchLine line = ir::launchLineOf(text);
    const ptx::KernelChoice choice = ptx::chooseKernel(module, options.kernelName);
    const ptx::Function& entry = *choice.entry;

    const std::optional<Dim3> grid = options.grid ? options.grid : line.grid;
    std::optional<Dim3> block = options.block ? options.block : line.block;
    block = block ? block : ptx::sizeIn(entry, ".reqntid");
    Kernel kernel = kernelWithLaunch(gpu, grid, block ? block : ptx::sizeIn(entry, ".maxntid"));
    kernel.name = choice.name;
    kernel.dynamicSharedBytes = options.dynamicSharedBytes.value_or(0);
    kernel.kernelNames = choice.names;
    kernel.warnings = choice.warnings;
    for (const auto& [mark, kind] :
         {std::pair(ptx::guessMark, Diagnostic::Kind::Guessed), {ptx::remarkMark, Diagnostic::Kind::Remark}}) {
        if (text.starts_with(mark))
            kernel.warnings.push_back(
                {kind, std::string(trimmed(text.substr(mark.size(), text.find('\n') - mark.size())))});
    }

    const ptx::Lowered lowered = ptx::lowerEntry(module, entry, options, line.values, kernel);
    ptx::warnOfAssembler(kernel, entry, lowered);
    ptx::warnOfLaunch(kernel, module, entry, lowered);
    noteInventedLaunch(kernel, grid.has_value(), block.has_value(), {});
    return kernel;
}

std::set<std::string> sourcePathsOfPtx(std::string_view text)
{
    std::set<std::string> paths;
    try {
        const ptx::Module module = ptx::parseModule(text);
        for (const ptx::Function& function : module.functions) {
            if (const std::string path = ptx::sourcePathOf(module, function); function.isEntry && !path.empty())
                paths.insert(path);
        }
    } catch (const InputError&) {
        // Whoever compiles the text reports this.
        return {};
    }
    return paths;
}

} // namespace coalescope
