#include "app/session/files/recoveryslot.h"

#include "app/session/document/safefile.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/text/textfile.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include <nlohmann/json.hpp>

namespace coalescope {
namespace {

constexpr std::string_view recoveryFormat = "coalescope-recovery";
constexpr int recoveryVersion = 1;

QDir recoveryFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

} // namespace

RecoverySlot::RecoverySlot()
    : RecoverySlot(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::WithoutBraces) + ".json"))
{
}

RecoverySlot::RecoverySlot(QString path)
    : m_path(std::move(path))
    , m_lock(m_path + ".lock")
{
    // A lock lasts as long as its process, however old it grows.
    m_lock.setStaleLockTime(0);
}

std::vector<std::unique_ptr<RecoverySlot>> RecoverySlot::abandoned()
{
    std::vector<std::unique_ptr<RecoverySlot>> found;
    for (const QFileInfo& file : recoveryFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        std::unique_ptr<RecoverySlot> slot(new RecoverySlot(file.absoluteFilePath()));
        // A lock that is damaged, or from another computer, goes only if the system says that nobody holds it.
        QLockFile& lock = slot->m_lock;
        if (lock.tryLock(0) || (lock.removeStaleLockFile() && lock.tryLock(0)))
            found.push_back(std::move(slot));
    }
    return found;
}

void RecoverySlot::keep(const UnsavedWork& work)
{
    if (work.empty()) {
        QFile::remove(m_path);
        m_lock.unlock();
        return;
    }
    if (!m_lock.isLocked() && !(recoveryFolder().mkpath(".") && m_lock.tryLock(0)))
        throw InputError("cannot be written", {recoveryFolder().path().toStdString()});
    Json root{{"format", recoveryFormat}, {"version", recoveryVersion}, {"path", work.path.toStdString()}};
    if (work.scenario)
        root["scenario"] = writeScenario(*work.scenario, recoveryFolder().path().toStdString());
    if (work.lesson)
        root["lesson"] = writeLesson(*work.lesson);
    writeFileSafely(m_path, QByteArray::fromStdString(prettyJson(root)));
}

UnsavedWork RecoverySlot::read() const
{
    const Json json = parseJson(readFileBytes(m_path.toStdString(), 4 * largestDocument));
    const JsonField root(json);
    checkFormat(root, recoveryFormat, recoveryVersion);
    UnsavedWork work;
    work.path = QString::fromStdString(root.textOr("path"));
    if (const auto scenario = root.find("scenario"))
        work.scenario = readScenario(scenario->text(), recoveryFolder().path().toStdString());
    if (const auto lesson = root.find("lesson"))
        work.lesson = readLesson(lesson->text(), LessonState::Draft);
    return work;
}

QDateTime RecoverySlot::time() const
{
    return QFileInfo(m_path).lastModified();
}

QString RecoverySlot::setAside()
{
    const QString aside = m_path + ".unreadable";
    return QFile::rename(m_path, aside) ? aside : m_path;
}

} // namespace coalescope
