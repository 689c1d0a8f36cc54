#include "app/session/compiler/sourcecompiler.h"

#include "app/session/compiler/installedcompiler.h"
#include "app/session/document/workspace.h"
#include "model/compiler/messages.h"
#include "model/scenario/headers.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <algorithm>

namespace coalescope {

SourceCompiler::SourceCompiler(Workspace& workspace, QObject* parent)
    : QObject(parent)
    , m_workspace(workspace)
{
    connect(&m_job, &LatestJob::runningChanged, this, &SourceCompiler::changed);
    connect(&m_job, &LatestJob::failed, this, [this](const InputError& error) {
        m_errors = {{Diagnostic::Kind::Remark, error.cause(), error.place()}};
        emit changed();
    });
    connect(&workspace.document, &Document::changed, this, &SourceCompiler::followDocument);
}

void SourceCompiler::start()
{
    const Scenario& scenario = m_workspace.document.scenario();
    m_given = scenario.input;
    m_errors.clear();
    m_job.start(
        [this, input = m_given, gpu = scenario.gpu, folders = m_folders](const Job& job, const LatestJob::Post& post) {
            try {
                post([this, compiled = compiledInput(input, gpu, folders, job)] {
                    m_sourcesByPtx[compiled.source] = m_given;
                    replaceInput("Compile", compiled);
                });
            } catch (const compiler::CompilerErrors& failure) {
                post([this, errors = failure.errors()] {
                    m_errors = errors;
                    emit changed();
                });
            }
        });
}

void SourceCompiler::followDocument()
{
    if ((running() || !m_errors.empty()) && m_workspace.document.scenario().input != m_given) {
        m_errors.clear();
        cancel();
    }
    emit changed();
}

void SourceCompiler::addIncludeFolder(const std::string& folder)
{
    m_folders.push_back(folder);
    const UserInput& input = m_workspace.document.scenario().input;
    const Headers& known = input.kernelOptions.context.headers;
    const Headers headers = readHeaders(input.source, {}, {folder}, known);
    const auto isNew = [&](const auto& header) { return !known.contains(header.first); };
    const auto added = static_cast<std::uint64_t>(std::ranges::count_if(headers, isNew));
    m_workspace.document.apply(
        {"Add include folder", [&](Scenario& scenario) { scenario.input.kernelOptions.context.headers = headers; }});
    emit m_workspace.view.message(added ? "Read " + qt(counted(added, "header")) + '.'
                                        : "That folder has none of the missing headers. Compile will look there too.");
}

bool SourceCompiler::canGoBack() const
{
    return m_sourcesByPtx.contains(m_workspace.document.scenario().input.source);
}

void SourceCompiler::goBack()
{
    UserInput input = m_workspace.document.scenario().input;
    const UserInput& before = m_sourcesByPtx.at(input.source);
    input.source = before.source;
    input.sourcePath = before.sourcePath;
    input.kernelOptions = before.kernelOptions;
    replaceInput("Back to the source", input);
}

void SourceCompiler::replaceInput(const QString& name, const UserInput& input)
{
    m_workspace.document.apply({name, [&](Scenario& scenario) {
                                    scenario.input = input;
                                    scenario.selection = {};
                                }});
}

} // namespace coalescope
