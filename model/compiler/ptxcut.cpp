#include "model/compiler/ptxcut.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>

namespace coalescope::compiler {

std::string withKernels(std::string_view ptx, const std::function<bool(std::string_view)>& isWanted)
{
    constexpr std::string_view entry = ".entry ";
    std::string kept;
    bool hasKernel = false;
    bool isLeftOut = false;
    std::ptrdiff_t depth = 0;
    for (const std::string_view line : linesOf(ptx)) {
        if (const std::size_t at = line.find(entry); at != std::string_view::npos && line.starts_with('.')) {
            const std::string_view rest = line.substr(at + entry.size());
            // A kernel whose address is taken is declared first, and that has no braces.
            const std::size_t next = ptx.find_first_of(";{", static_cast<std::size_t>(line.data() - ptx.data()));
            isLeftOut = next == std::string_view::npos || ptx[next] == ';'
                || !isWanted(trimmed(rest.substr(0, rest.find('('))));
            hasKernel |= !isLeftOut;
        }
        isLeftOut |= trimmed(line).starts_with(".section");
        if (!isLeftOut && !trimmed(line).starts_with("// .globl"))
            kept.append(line) += '\n';
        const std::string_view code = line.substr(0, line.find("//"));
        depth = isLeftOut ? depth + std::ranges::count(code, '{') - std::ranges::count(code, '}') : 0;
        isLeftOut = isLeftOut && (depth > 0 || !holdsAny(code, {"}", ";"}));
    }
    return hasKernel ? kept : std::string();
}

std::string takeVariable(std::string& ptx, std::string_view name)
{
    const std::string declared = fmt::format(" {} = ", name);
    const std::size_t at = ptx.find(declared);
    if (at == std::string::npos)
        return {};
    const std::size_t end = std::min(ptx.find(';', at), ptx.size());
    std::string value = ptx.substr(at + declared.size(), end - at - declared.size());
    const std::size_t begin = ptx.rfind('\n', at) + 1;
    ptx.erase(begin, end + 1 - begin);
    return value;
}

} // namespace coalescope::compiler
