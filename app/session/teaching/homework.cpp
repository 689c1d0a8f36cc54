#include "app/session/teaching/homework.h"

#include "app/session/document/safefile.h"
#include "model/scenario/opening.h"
#include "model/support/error.h"
#include "model/text/textfile.h"
#include "views/scene/qttext.h"

#include <QByteArray>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QStandardPaths>

namespace coalescope {

Homework::Homework(const Lesson& assignment)
    : m_handIn{fingerprintOf(assignment), assignment.title}
    , m_path(QString("%1/homework/%2.json")
                 .arg(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation), qt(m_handIn.assignment)))
{
    // Not at every step of a slider.
    m_pause.setInterval(std::chrono::milliseconds(300));
    connect(&m_pause, &QTimer::timeout, this, &Homework::keep);
    try {
        if (QFile::exists(m_path))
            m_handIn = readHandIn(readTextFile(m_path.toStdString(), largestDocument));
    } catch (const InputError&) {
        // It may be a newer program's, so it is not written over.
        QFile::copy(m_path, m_path + ".unread");
    }
}

Homework::~Homework()
{
    if (m_pause.isActive())
        keep();
}

Work Homework::workOn(int page) const
{
    const auto found = m_handIn.work.find(page);
    return found == m_handIn.work.end() ? Work() : found->second;
}

void Homework::setWork(int page, const Work& work)
{
    if (work == workOn(page))
        return;
    if (work == Work())
        m_handIn.work.erase(page);
    else
        m_handIn.work[page] = work;
    m_pause.start();
}

void Homework::setName(const QString& name)
{
    m_handIn.name = name.trimmed().toStdString();
    m_pause.start();
}

void Homework::keep()
{
    m_pause.stop();
    try {
        QDir().mkpath(QFileInfo(m_path).path());
        writeFileSafely(m_path, QByteArray::fromStdString(writeHandIn(m_handIn)));
    } catch (const InputError& error) {
        emit couldNotKeep(qt(error.what()));
    }
}

} // namespace coalescope
