#include "app/cli/commands.h"
#include "app/windowcommand.h"

#include <QFileInfo>
#include <QHash>

#include <cstdio>

#ifdef COALESCOPE_WITHOUT_CONSOLE
#include <qt_windows.h>
#endif

namespace coalescope {
namespace {

struct Command {
    const char* name;
    unsigned options;
    ExitStatus (*run)(const Arguments&);
};

constexpr Command commands[]{
    {"analyze", InputOptions | JsonOption | AnalyzeOptions | SampleOption, runAnalyze},
    {"render", InputOptions | OutputOptions | PictureOptions, runRender},
    {"sweep", InputOptions | JsonOption | OutputOptions | SweepOptions | SampleOption, runSweepCommand},
    {"advise", InputOptions | JsonOption, runAdvise},
    {"layout", LayoutOptions | JsonOption, runLayout},
    {"verify", InputOptions | SecondOperand | JsonOption, runVerify},
    {"assign", LessonOperand | AssignOptions, runAssign},
    {"grade", LessonOperand | ManyOperands | JsonOption | CsvOption, runGrade},
    {"archs", JsonOption, runArchs},
    {"examples", JsonOption, runExamples},
};

constexpr const char* synopsis = R"(Coalescope shows what a GPU does with a memory access.

Usage:
  coalescope [INPUT]                     open the window
  coalescope analyze INPUT [--json]      count transactions and bank conflicts
  coalescope render INPUT -o FILE        make a figure or a web page
  coalescope sweep INPUT --vary NAME=FROM..TO[:STEP] [--json | --csv | -o CHART]
                                         count for each value of a parameter
  coalescope advise INPUT [--json]       suggest a fix
  coalescope verify OLD NEW [--json]     check that an edited kernel computes the same
  coalescope layout LAYOUT [--json]      print a layout's offsets or owners; takes --type, --shape and --base
  coalescope assign LESSON -o FILE       write an assignment, as .coalescope or .html
  coalescope grade LESSON HAND-IN... [--csv | --json]
                                         grade hand-ins, or folders of them
  coalescope archs | examples [--json]   list the GPUs, or the examples
  coalescope --help | --version

INPUT is a file or folder, - for standard input, --example NAME, --index EXPR or --tile LAYOUT. A file may be a
saved scenario, a lesson, an exported figure, an address list, source code, PTX, Triton's cache or a trace.
The manual, with three guides, is in the window's Help menu.
)";

QString helpText()
{
    return synopsis + ("\nInput:\n" + Arguments::describe(InputOptions)) + "\nanalyze:\n"
        + Arguments::describe(JsonOption) + Arguments::describe(AnalyzeOptions) + Arguments::describe(SampleOption)
        + "\nrender, and sweep with -o:\n" + Arguments::describe(OutputOptions) + "\nrender:\n"
        + Arguments::describe(PictureOptions) + "\nsweep:\n" + Arguments::describe(SweepOptions)
        + Arguments::describe(SampleOption)
        + "\nExit status: 0 done, 1 input refused, 2 wrong usage, 3 a check did not hold.\n";
}

ExitStatus dispatch(const QStringList& words)
{
    const QString first = words.value(0);
    if (words.contains("--help") || words.contains("-h") || first == "help") {
        printOut(helpText().toStdString());
        return Done;
    }
    if (first == "--version") {
        printOut("Coalescope " COALESCOPE_VERSION "\n");
        return Done;
    }
    for (const Command& command : commands) {
        if (first == command.name)
            return command.run(Arguments(words.mid(1), command.options));
    }
    if (!first.isEmpty() && std::all_of(first.begin(), first.end(), [](QChar c) { return c.isLetter(); })
        && !QFileInfo::exists(first))
        throw UsageError(QString("'%1' is neither a command nor a file").arg(first));
    return runWindow(Arguments(words, InputOptions));
}

void reportFailure(const std::string& cause)
{
#ifdef COALESCOPE_WITHOUT_CONSOLE
    // Started by a double click, coalescope.exe has nowhere to print.
    if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN) {
        MessageBoxW(nullptr, QString::fromStdString(cause).toStdWString().c_str(), L"Coalescope", MB_ICONERROR);
        return;
    }
#endif
    printError("coalescope: " + cause + '\n');
}

ExitStatus runProgram(const QStringList& words)
{
    // The order of a PDF's fonts is that of a hash table, and the same figure must give the same bytes.
    QHashSeed::setDeterministicGlobalSeed();
    try {
        const ExitStatus status = dispatch(words);
        if (std::fflush(stdout) != 0)
            throw InputError("cannot be written", {"standard output"});
        return status;
    } catch (const UsageError& error) {
        reportFailure(error.what() + std::string("\nSee 'coalescope --help'."));
        return WrongUsage;
    } catch (const std::bad_alloc&) {
        reportFailure("there is not enough memory for this input");
    } catch (const std::exception& error) {
        reportFailure(error.what());
    }
    return Refused;
}

} // namespace
} // namespace coalescope

#ifdef Q_OS_WIN

#ifdef __MINGW32__
// The shells of Windows leave `*.json` to the program. This has the C library expand it.
extern "C" {
int _dowildcard = -1;
}
#endif

// main() would get its arguments in a code page that cannot spell every path.
int wmain(int argc, wchar_t** argv)
{
    // FreeType measures text as on Linux, so a figure has one layout on both.
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "windows:fontengine=freetype");
    QStringList words;
    for (int i = 1; i < argc; ++i)
        words << QString::fromWCharArray(argv[i]);
    return coalescope::runProgram(words);
}

#else

int main(int argc, char** argv)
{
    // With no locale at all, Qt warns that it is not UTF-8.
    if (qEnvironmentVariableIsEmpty("LANG") && qEnvironmentVariableIsEmpty("LC_ALL"))
        qputenv("LC_CTYPE", "C.UTF-8");
    QStringList words;
    for (int i = 1; i < argc; ++i)
        words << QString::fromLocal8Bit(argv[i]);
    return coalescope::runProgram(words);
}

#endif
