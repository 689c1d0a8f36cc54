#include "model/scenario/pastedcode.h"

#include "model/frontends/cuda/syntax/threadnames.h"
#include "model/inputs/lanes/table.h"
#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

namespace {

struct OtherLanguage {
    std::string_view name;
    std::string_view marks; ///< any of these tells it; with a space between each two
    std::string_view thread; ///< its name for threadIdx.x; empty if it has no threads
};

constexpr std::array otherLanguages{
    OtherLanguage{"a GLSL shader", "#version gl_LocalInvocation gl_GlobalInvocation local_size_x",
                  "gl_LocalInvocationID.x"},
    OtherLanguage{"an HLSL shader", "numthreads( SV_GroupThreadID SV_DispatchThreadID groupshared",
                  "SV_GroupThreadID.x"},
    OtherLanguage{"a Metal shader", "[[thread_position [[buffer( metal_stdlib", "thread_position_in_threadgroup"},
    OtherLanguage{"a WGSL shader", "@compute @workgroup_size var<workgroup> var<storage", "local_invocation_id.x"},

    OtherLanguage{"SYCL", "nd_item< sycl::", "the local id"},
    OtherLanguage{"Julia", "threadIdx(). CuArray @cuda", "threadIdx().x - 1"},
    OtherLanguage{"Python with Numba", "@cuda.jit cuda.threadIdx cuda.grid(", "cuda.threadIdx.x"},
    OtherLanguage{"Python with Triton", "@triton. tl.load( tl.arange( tl.store(", ""},

};

bool holdsMark(std::string_view text, std::string_view marks)
{
    std::vector<std::string_view> each;
    tables::splitCells(marks, ' ', each);
    return std::any_of(each.begin(), each.end(), [&](std::string_view mark) { return holdsText(text, mark); });
}

bool isNameLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// `marginOf` gives the bytes to cut from a line. Nothing if a line that is not blank has none.
template <typename MarginOf>
std::optional<std::string> cutFromEachLine(std::string_view text, MarginOf marginOf)
{
    std::string bare;
    for (const std::string_view line : linesOf(text)) {
        const std::size_t margin = trimmed(line).empty() ? line.size() : marginOf(line);
        if (margin == 0 && !line.empty())
            return std::nullopt;
        bare.append(line.substr(std::min(margin, line.size()))).push_back('\n');
    }
    return bare;
}

std::size_t lineNumberIn(std::string_view line)
{
    const std::size_t first = line.find_first_not_of(" \t");
    const std::size_t end = std::min(line.find_first_not_of("0123456789", first), line.size());
    if (end == first || (end < line.size() && !holdsText(" \t:.|", line.substr(end, 1))))
        return 0;
    return line.substr(end).starts_with(" |") ? end + 2 : end + 1;
}

std::size_t quoteMarksIn(std::string_view line)
{
    return line.starts_with('>') ? line.substr(0, line.find_first_not_of("> ")).rfind('>') + 1 : 0;
}

std::size_t diffSignIn(std::string_view line)
{
    if (startsWithAny(line, {"-", "+++ ", "@@", "diff ", "index ", "\\ No newline"}))
        return line.size();
    return line.starts_with('+') || line.starts_with(' ') ? 1 : 0;
}

} // namespace

void refuseOtherLanguage(std::string_view text)
{
    for (const OtherLanguage& language : otherLanguages) {
        if (!holdsMark(text, language.marks))
            continue;
        const std::string thread = fmt::format(" for {}", language.thread);
        if (language.thread.empty())
            throw InputError(fmt::format("this looks like {}, which is not read here. Run it once, and open the PTX "
                                         "that it leaves in its cache, the folder .triton/cache in your home",
                                         language.name));
        throw InputError(fmt::format("this looks like {}, which is not read here. Write the index of one access as a "
                                     "pattern (--index), with threadIdx.x{}",
                                     language.name, thread));
    }
}

bool holdsStatement(std::string_view text)
{
    const std::vector<std::string_view> lines = linesOf(text);
    return !holdsText(text, "{") && std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
        line = trimmed(line.substr(0, line.find("//")));
        const std::size_t open = line.find('[');
        if (!line.ends_with(';') || open == std::string_view::npos || open == 0 || !isNameLetter(line.front()))
            return false;
        const std::string_view index = line.substr(open, line.rfind(']') - open);
        const auto name = std::find_if(index.begin(), index.end(), isNameLetter);
        // The x of 0x80 is no name.
        return name != index.end() && name[-1] != '0' && !holdsText(index, ",");
    });
}

bool isIndexExpression(std::string_view text)
{
    text = trimmed(text);
    if (text.find_first_of("\n[;=:,") != std::string_view::npos || holdsText(text, "->"))
        return false;
    std::string names(text);
    std::replace_if(names.begin(), names.end(), [](char c) { return !isNameLetter(c); }, ' ');
    std::vector<std::string_view> words;
    tables::splitCells(names, ' ', words);
    return text.find_first_of("*+/%^&<") != std::string_view::npos
        && std::any_of(words.begin(), words.end(),
                       [](std::string_view word) { return !word.empty() && cuda::threadNameOf(word); });
}

std::optional<BareCode> withoutMargin(std::string_view text)
{
    if (auto bare = cutFromEachLine(text, lineNumberIn))
        return BareCode{std::move(*bare), "the line numbers were left out"};
    if (auto bare = cutFromEachLine(text, quoteMarksIn))
        return BareCode{std::move(*bare), "the quote marks in front of the lines were left out"};
    if (auto bare
        = text.starts_with("@@ ") || holdsText(text, "\n@@ ") ? cutFromEachLine(text, diffSignIn) : std::nullopt)
        return BareCode{std::move(*bare), "this is a diff, and the code after the change was read"};
    return std::nullopt;
}

} // namespace coalescope
