#include "app/session/document/document.h"

#include "app/session/document/safefile.h"
#include "model/scenario/scenariofile.h"
#include "model/support/paths.h"
#include "model/workloads/inputtypes.h"

namespace coalescope {

/// Undo and redo are the same act: trade the document's scenario for the one kept here.
class Document::SwapCommand : public QUndoCommand {
public:
    SwapCommand(Document& document, Scenario other, const Edit& edit)
        : QUndoCommand(edit.name)
        , m_document(document)
        , m_other(std::move(other))
        , m_gesture(edit.gesture)
    {
    }

    void undo() override { redo(); }
    void redo() override { std::swap(m_document.m_scenario, m_other); }
    int id() const override { return m_gesture.isEmpty() ? -1 : 0; }

    bool mergeWith(const QUndoCommand* next) override
    {
        const bool same = static_cast<const SwapCommand*>(next)->m_gesture == m_gesture;
        setObsolete(same && m_other == m_document.m_scenario);
        return same;
    }

private:
    Document& m_document;
    Scenario m_other;
    QString m_gesture;
};

Document::Document(QObject* parent)
    : QObject(parent)
{
    connect(&m_undoStack, &QUndoStack::indexChanged, this, &Document::changed);
    connect(&m_undoStack, &QUndoStack::cleanChanged, this, &Document::fileChanged);
}

Document::~Document()
{
    // The stack signals as it empties itself, when the scenario's listeners may be gone.
    m_undoStack.disconnect();
}

QString Document::nameOf(const Scenario& scenario, const QString& path)
{
    const std::string shown = typeOf(scenario.input).file(scenario.input);
    return QString::fromStdString(fileNameOf(path.isEmpty() ? shown : path.toStdString()));
}

void Document::apply(const Edit& edit)
{
    Scenario next = m_scenario;
    edit.apply(next);
    if (next != m_scenario)
        m_undoStack.push(new SwapCommand(*this, std::move(next), edit));
}

void Document::select(const Selection& selection)
{
    if (std::exchange(m_scenario.selection, selection) != selection)
        emit changed();
}

void Document::setView(View view)
{
    if (std::exchange(m_scenario.view, view) != view)
        emit changed();
}

void Document::setFollow(Follow follow)
{
    if (std::exchange(m_scenario.follow, follow) != follow)
        emit changed();
}

void Document::reset(Scenario scenario, const QString& path)
{
    m_scenario = std::move(scenario);
    m_path = path;
    m_fileLost = false;
    m_undoStack.clear();
    emit replaced();
    emit changed();
    emit fileChanged();
}

void Document::moveOn(const QString& name, const Scenario& scenario)
{
    emit replaced();
    apply({name, [&](Scenario& next) { next = scenario; }});
    markSaved();
}

void Document::save(const QString& path)
{
    writeFileSafely(path, QByteArray::fromStdString(writeScenario(m_scenario, folderOf(path.toStdString()))));
    m_path = path;
    markSaved();
    emit pathSet();
}

void Document::letGoOfFile()
{
    m_path.clear();
    emit pathSet();
    emit fileChanged();
}

void Document::markSaved()
{
    m_fileLost = false;
    m_undoStack.setClean();
    emit fileChanged();
}

void Document::markFileLost()
{
    m_fileLost = true;
    emit fileChanged();
}

} // namespace coalescope
