#include "app/cli/commands.h"

#include <cstdio>

#ifdef Q_OS_WIN
#include <fcntl.h>
#include <io.h>
#include <qt_windows.h>
#else
#include <unistd.h>
#endif

namespace coalescope {
namespace {

bool writeToStream(std::FILE* stream, std::string_view text)
{
#ifdef Q_OS_WIN
    // A console reads bytes in a code page of its own, so it is given UTF-16.
    const HANDLE handle = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    if (DWORD mode = 0; GetConsoleMode(handle, &mode)) {
        const std::wstring wide = QString::fromUtf8(text.data(), std::ssize(text)).toStdWString();
        DWORD written = 0;
        return WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr);
    }
    std::fflush(stream);
    _setmode(_fileno(stream), _O_BINARY);
#endif
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

} // namespace

void printOut(std::string_view text)
{
    if (!writeToStream(stdout, text))
        throw InputError("cannot be written", {"standard output"});
}

void printError(std::string_view text)
{
    writeToStream(stderr, text);
    std::fflush(stderr);
}

void printWarnings(const std::vector<Diagnostic>& warnings)
{
    for (const Diagnostic& warning : warnings)
        printError("coalescope: warning: " + warning.text() + '\n');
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
