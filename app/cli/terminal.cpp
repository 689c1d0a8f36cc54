#include "app/cli/commands.h"

#include <cstdio>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace coalescope {

void printOut(std::string_view text)
{
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        throw InputError("cannot be written", {"standard output"});
}

void printWarnings(const std::vector<Diagnostic>& warnings)
{
    for (const Diagnostic& warning : warnings)
        std::fprintf(stderr, "coalescope: warning: %s\n", warning.text().c_str());
}

Job TerminalProgress::job()
{
    if (!isatty(fileno(stderr)))
        return {};
    return {nullptr, [this](double fraction) {
                m_shown = true;
                std::fprintf(stderr, "\rCounting: %3.0f%%", fraction * 100);
            }};
}

TerminalProgress::~TerminalProgress()
{
    if (m_shown)
        std::fputs("\r              \r", stderr);
}

} // namespace coalescope
