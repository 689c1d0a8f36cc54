#include "app/session/files/reloader.h"

#include "app/session/document/prompts.h"
#include "app/session/document/workspace.h"
#include "model/scenario/headers.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <QFileInfo>

namespace coalescope {
namespace {

std::string textOfFile(const QString& path)
{
    return readTextFile(path.toStdString(), largestDocument);
}

QString nameOfFile(const WatchedFile& file)
{
    return QFileInfo(file.path()).fileName();
}

QString unreadable(const InputError& error)
{
    const std::string line = error.place().line > 0 ? " (line " + std::to_string(error.place().line) + ")" : "";
    return "changed on disk but was not reloaded: " + qt(error.cause() + line);
}

} // namespace

void Reloader::TextFile::watch(const QString& path)
{
    file.watch(path);
    try {
        text = QFileInfo(path).isFile() ? std::optional(textOfFile(path)) : std::nullopt;
    } catch (const InputError&) {
        text.reset();
    }
}

Reloader::Reloader(Workspace& workspace, Prompts& prompts)
    : m_workspace(workspace)
    , m_prompts(prompts)
{
    const Document& document = workspace.document;
    for (const auto signal : {&Document::replaced, &Document::pathSet})
        connect(&document, signal, this, [this] { m_scenario.watch(m_workspace.document.path()); });
    connect(&document, &Document::changed, this, &Reloader::followInputs);
    connect(&m_scenario.file, &WatchedFile::changed, this, &Reloader::reloadScenario);
    connect(&m_scenario.file, &WatchedFile::lost, this, [this] {
        m_scenario.text.reset();
        m_workspace.document.markFileLost();
        tell(m_scenario.file, "is no longer on disk. Save to keep it");
    });
    connect(&m_source.file, &WatchedFile::changed, this, &Reloader::reloadSource);
    connect(&m_trace, &WatchedFile::changed, this, &Reloader::reloadTrace);
    for (const WatchedFile* file : {&m_scenario.file, &m_source.file, &m_trace})
        connect(file, &WatchedFile::changed, this, &Reloader::examined);
}

void Reloader::followInputs()
{
    const UserInput& input = m_workspace.document.scenario().input;
    if (const QString path = qt(input.sourcePath); path != m_source.file.path()) {
        m_source.watch(path);
        m_sourceMatched = false;
    }
    m_sourceMatched = m_sourceMatched || m_source.text == input.source;
    if (const QString path = typeOf(input).isRecorded ? qt(typeOf(input).file(input)) : QString();
        path != m_trace.path())
        m_trace.watch(path);
}

std::optional<std::string> Reloader::reread(TextFile& watched)
{
    try {
        std::string text = textOfFile(watched.file.path());
        // While the user is being asked, the newest text waits in `watched` for the answer.
        if (std::exchange(watched.text, text) != text && !m_asking.contains(watched.file.path()))
            return text;
    } catch (const InputError& error) {
        watched.text.reset();
        tell(watched.file, unreadable(error));
    }
    return std::nullopt;
}

bool Reloader::mayReplaceEdits(const WatchedFile& file)
{
    const QString path = file.path();
    m_asking << path;
    const Answer answer = m_prompts.ask(nameOfFile(file) + " changed on disk, and the window has edits that it lacks.",
                                        "&Reload", "&Keep mine", {});
    m_asking.removeOne(path);
    return answer == Answer::Yes && file.path() == path;
}

void Reloader::reloadScenario()
{
    Document& document = m_workspace.document;
    const auto onDisk
        = [&] { return readScenario(m_scenario.text.value_or(""), folderOf(document.path().toStdString())); };
    try {
        const bool changed = reread(m_scenario).has_value();
        if (!changed && m_scenario.text)
            return;
        if (changed && (onDisk() == document.scenario() || !document.edited() || mayReplaceEdits(m_scenario.file))) {
            document.apply({"Reload " + nameOfFile(m_scenario.file), [&](Scenario& scenario) { scenario = onDisk(); }});
            document.markSaved();
            tell(m_scenario.file, "changed on disk and was reloaded");
            return;
        }
    } catch (const InputError& error) {
        tell(m_scenario.file, unreadable(error));
    }
    document.markFileLost();
}

void Reloader::reloadSource()
{
    Document& document = m_workspace.document;
    const bool edited = m_source.text != document.scenario().input.source;
    const std::optional<std::string> text = reread(m_source);
    if (!text || !m_sourceMatched || text == document.scenario().input.source
        || (edited && !mayReplaceEdits(m_source.file)) || !m_source.text)
        return;
    // Someone who only views a source file has nothing to save.
    const bool onlyViewing = !document.modified() && document.path().isEmpty() && !edited;
    document.apply({"Reload " + nameOfFile(m_source.file), [&](Scenario& scenario) {
                        scenario.input.source = *m_source.text;
                        Headers& headers = scenario.input.kernelOptions.context.headers;
                        headers = readHeaders(scenario.input.source, scenario.input.sourcePath, {}, headers);
                        std::string& kernel = scenario.input.kernelOptions.kernelName;
                        if (scenario.input.source.find(kernel) == std::string::npos)
                            kernel.clear();
                    }});
    if (onlyViewing)
        document.markSaved();
    tell(m_source.file, "changed on disk and was reloaded");
}

void Reloader::reloadTrace()
{
    m_workspace.document.select({});
    m_workspace.evaluator.restart();
    tell(m_trace, "changed on disk and is read again");
}

void Reloader::tell(const WatchedFile& file, const QString& what)
{
    emit m_workspace.view.message(nameOfFile(file) + ' ' + what + '.');
}

} // namespace coalescope
