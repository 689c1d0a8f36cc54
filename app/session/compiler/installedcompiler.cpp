// The compiler runs in a temporary folder, and is started without a shell. nvcc uses one for its own steps, so nothing
// that the user wrote is among its arguments: macros are written into the file, and folders are reached through links.
#include "app/session/compiler/installedcompiler.h"

#include "app/session/document/safefile.h"
#include "model/compiler/messages.h"
#include "model/compiler/order.h"
#include "model/support/embedded.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#ifndef Q_OS_WIN
#include <unistd.h>
#endif

namespace coalescope {

namespace {

constexpr const char* inputName = "coalescope-input.cu";
constexpr const char* outputName = "coalescope-output.ptx";
/// Deep, so that "../common.h" stays inside.
constexpr const char* carriedFolder = "carried/_/_/_/_";
constexpr std::uint64_t largestPtx = std::uint64_t{512} << 20;

struct Compiler {
    QString program;
    bool isClang = false;
};

Compiler findCompiler()
{
    if (const QString chosen = qEnvironmentVariable("COALESCOPE_COMPILER"); !chosen.isEmpty())
        return {chosen, QFileInfo(chosen).fileName().contains("clang")};
    QStringList nvccs{QStandardPaths::findExecutable("nvcc")};
    for (const QString& toolkit : {qEnvironmentVariable("CUDA_HOME"), qEnvironmentVariable("CUDA_PATH")}) {
        if (!toolkit.isEmpty())
            nvccs << QStandardPaths::findExecutable("nvcc", {toolkit + "/bin"});
    }
    // The toolkit's usual place is often not on a desktop's PATH. Its nvcc is of no use unless gcc is.
    if (!QStandardPaths::findExecutable("gcc").isEmpty())
        nvccs << QStandardPaths::findExecutable("nvcc", {"/usr/local/cuda/bin"});
    nvccs.removeAll(QString());
    if (!nvccs.isEmpty())
        return {nvccs.front()};
    QStringList clangs{"clang++", "clang"};
    for (int version = 30; version >= 14; --version)
        clangs << QString("clang++-%1").arg(version);
    for (const QString& name : clangs) {
        if (const QString program = QStandardPaths::findExecutable(name); !program.isEmpty())
            return {program, true};
    }
    throw InputError("no compiler was found. Install NVIDIA's CUDA Toolkit and put its nvcc on the PATH, or install "
                     "clang; neither needs a GPU. Or make the PTX elsewhere with 'nvcc -ptx -lineinfo', or in Compiler "
                     "Explorer, and open or paste that");
}

/// `isPlain` asks only for what every version of the compiler has.
QStringList optionsFor(const Compiler& compiler, const Architecture& gpu, bool needsCpp20, bool isPlain)
{
    const int version = gpu.cudaArch && !gpu.isTeachingModel ? gpu.cudaArch / 10 : 90;
    const QString standard = needsCpp20 && !isPlain ? "-std=c++20" : "-std=c++17";
    if (compiler.isClang)
        return {"-x",
                "cuda",
                "--cuda-device-only",
                "-S",
                "-O3",
                "-gline-tables-only",
                "-nocudalib",
                "-nocudainc",
                "-w",
                standard,
                QString("--cuda-gpu-arch=sm_%1").arg(isPlain ? 70 : version),
                "-Xclang",
                "-target-feature",
                "-Xclang",
                isPlain ? "+ptx63" : "+ptx80"};
    QStringList options{"-ptx", "-O3", "-lineinfo", "-w", "--expt-relaxed-constexpr", "--extended-lambda", standard};
    if (!isPlain)
        options << QString("-arch=sm_%1%2").arg(version).arg(version >= 90 ? "a" : "");
    return options;
}

QStringList includeOptions([[maybe_unused]] const QTemporaryDir& work, const std::vector<std::string>& folders)
{
    QStringList options;
    for (const std::string& folder : folders) {
        const QString target = QFileInfo(qt(folder)).absoluteFilePath();
#ifdef Q_OS_WIN
        options << "-I" + target;
#else
        const QString link = QString("folder%1").arg(options.size());
        QFile::link(target, work.filePath(link));
        options << "-I" + link;
#endif
    }
    return options;
}

void writeFiles(const QTemporaryDir& work, const compiler::Order& order, std::string_view prelude)
{
    writeFileSafely(work.filePath(inputName), QByteArray::fromStdString(order.text(prelude)));
    QDir().mkpath(work.filePath(carriedFolder));
    for (const auto& [name, text] : order.headers()) {
        // A scenario from a stranger can name its headers as it likes.
        const QString path = QDir::cleanPath(work.filePath(carriedFolder) + '/' + qt(name).replace('\\', '/'));
        if (path.startsWith(work.filePath("carried/")) && QDir().mkpath(QFileInfo(path).path()))
            writeFileSafely(path, QByteArray::fromStdString(text));
    }
}

/// What it printed, if it failed.
std::optional<std::string> failureOf(const Compiler& compiler, const QStringList& options, const QTemporaryDir& work,
                                     const Job& job)
{
    constexpr int pollMilliseconds = 50;
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LC_ALL", "C");
    environment.insert("TMPDIR", work.path());
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(work.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
#ifndef Q_OS_WIN
    // A cancel must reach nvcc's own children. On a terminal, Ctrl+C does so only while they stay in our group.
    if (job.cancel)
        process.setChildProcessModifier([] { setpgid(0, 0); });
#endif
    process.start(compiler.program, options + QStringList{inputName, "-o", outputName});
    if (!process.waitForStarted())
        throw InputError("could not be started: " + process.errorString().toStdString(),
                         {compiler.program.toStdString()});
    while (!process.waitForFinished(pollMilliseconds) && process.state() != QProcess::NotRunning) {
        if (job.cancelled()) {
#ifndef Q_OS_WIN
            kill(-static_cast<pid_t>(process.processId()), SIGKILL);
#endif
            process.kill();
        }
    }
    job.stopIfCancelled();
    if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0)
        return std::nullopt;
    return process.readAll().toStdString();
}

[[noreturn]] void refuseSource(const std::string& output, const compiler::Order& order, const UserInput& input)
{
    std::vector<Diagnostic> errors = compiler::errorsIn(output);
    if (errors.empty())
        errors.push_back({Diagnostic::Kind::Remark, "the compiler failed with " + inQuotes(trimmed(output), 400)});
    for (Diagnostic& error : errors) {
        const std::string name = fileNameOf(error.place.file);
        error.place.file = name == order.fileName() ? input.sourcePath : name;
    }
    if (!order.missingHeaders().empty())
        errors.front().cause
            += fmt::format(" (not found: {}; add the include folder, or give -I)", listed(order.missingHeaders()));
    throw compiler::CompilerErrors(std::move(errors));
}

} // namespace

UserInput compiledInput(const UserInput& input, const GpuChoice& gpu, std::vector<std::string> folders, const Job& job)
{
    if (typeOf(input).isCompiled())
        throw InputError("this is PTX, and so is compiled already", {input.sourcePath});
    const Compiler compiler = findCompiler();
    const Architecture architecture = gpu.resolve();
    compiler::Order order(input, architecture);
    if (compiler.isClang)
        order.prepareForClang();
    const QTemporaryDir work;
    if (!work.isValid())
        throw InputError("there is no temporary folder to compile in: " + work.errorString().toStdString());
    if (!input.sourcePath.empty())
        folders.insert(folders.begin(), folderOf(input.sourcePath));
    const QStringList includes = includeOptions(work, folders);

    for (bool isPlain = false;;) {
        writeFiles(work, order,
                   compiler.isClang
                       ? std::ranges::find(embeddedFiles(), "compiler/prelude.cuh", &EmbeddedFile::path)->content
                       : "");
        QStringList options = optionsFor(compiler, architecture, order.needsCpp20(), isPlain);
        const QStringList carried{QString("-I") + carriedFolder};
        options += order.hasEditedHeaders() ? carried + includes : includes + carried;
        const auto output = failureOf(compiler, options, work, job);
        if (!output)
            return order.inputFrom(readTextFile(work.filePath(outputName).toStdString(), largestPtx));
        if (compiler::refusesOptions(*output) && !std::exchange(isPlain, true))
            continue;
        if (!order.avoid(compiler::errorsIn(*output)))
            refuseSource(*output, order, input);
    }
}

} // namespace coalescope
