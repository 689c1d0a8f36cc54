#include "model/advice/rewrites/axes.h"

#include "model/advice/subject/edits.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

/// What is not host code or another kernel.
bool mayRunInKernel(const Code& code, std::size_t token)
{
    const Node* item = code.itemAround(code.token(token).span.begin);
    return !item || !item->is(Syntax::Function) || item == &code.body() || item->has(DeviceSpace);
}

void requireNoWarpWork(const Code& code)
{
    for (std::size_t at = 0; code.token(at).kind != Token::Kind::End; ++at) {
        const Token& token = code.token(at);
        const bool isIntrinsic = token.text.starts_with("__")
            && soundsLike(token.text,
                          {"shfl", "ballot", "_sync", "syncwarp", "activemask", "lane", "amdgcn", "__any", "__all"});
        const bool isLibrary = isOneOf(
            token.text,
            "asm __asm__ __asm volatile warpSize wmma cub cute this_thread_block tiled_partition coalesced_threads");
        if ((isIntrinsic || isLibrary) && (!code.inDirective(at) || !code.macroAround(at).empty())
            && mayRunInKernel(code, at))
            code.refuse(token.span, fmt::format("{} may depend on which threads share a warp", token.text));
    }
}

/// Threads of a warp that pass data without a barrier count on running together.
void requireBarriers(const Subject& subject)
{
    const auto& sites = subject.kernel().sites;
    const auto writesShared = [](const AccessSite& site) {
        return site.instruction.space == Space::Shared && site.instruction.operation == Operation::Store;
    };
    if (std::any_of(sites.begin(), sites.end(), writesShared) && subject.code().occurrences("__syncthreads").empty())
        throw InputError("the kernel writes shared memory without a barrier");
}

} // namespace

Change swapAxes(const Subject& subject)
{
    const Code& code = subject.code();
    const Dim3& block = subject.kernel().block;
    if (block.x == 1 || block.y == 1)
        throw InputError("the block has only one of the axes x and y");
    if (subject.isPattern() && !subject.input().pattern.when.empty())
        throw InputError("the condition would have to change too");
    requireNoWarpWork(code);
    requireBarriers(subject);

    const bool square = block.x == block.y;
    const bool named = !square && !subject.isPattern();
    const std::string linear = "(threadIdx.y * blockDim.x + threadIdx.x)";
    const std::array<std::string, 2> values{square ? "threadIdx.y" : linear + " / blockDim.y",
                                            square ? "threadIdx.x" : linear + " % blockDim.y"};
    const std::array<std::string, 2> names{code.freshName("threadX"), code.freshName("threadY")};
    Edits edits(code);
    for (std::size_t at : code.occurrences("threadIdx")) {
        if (!mayRunInKernel(code, at))
            continue;
        const Span span = code.token(at).span.joined(code.token(at + 2).span);
        const bool outside = code.body().is(Syntax::Function) && !contains(code.body().span, span);
        if (!code.token(at + 1).is(".") || (outside && subject.kernel().kernelNames.size() > 1))
            code.refuse(span, "this use of threadIdx cannot be changed for this kernel alone");
        if (named && outside && !code.inDirective(at))
            code.refuse(span, "threadIdx is used outside the kernel");
        if (code.token(at + 2).is("z"))
            continue;
        const std::size_t axis = code.token(at + 2).is("y") ? 1 : 0;
        if (named)
            edits.replace(span, names[axis]);
        else
            edits.replace(span, square ? values[axis] : '(' + values[axis] + ')');
    }
    if (named) {
        if (code.body().kind != Syntax::Function)
            throw InputError("a fragment has no place for the new coordinates");
        for (std::size_t axis = 0; axis < names.size(); ++axis)
            edits.startKernelWith(fmt::format("const unsigned {} = {};", names[axis], values[axis]));
    }
    Change change{square ? "Swap threadIdx.x and threadIdx.y" : "Let y run along each warp, in place of x",
                  {subject.with(edits.result()).input()}};
    if (square)
        change.rewrite.notes.emplace_back("The launch stays as it is, and its block must stay square.");
    return change;
}

} // namespace coalescope::advice
