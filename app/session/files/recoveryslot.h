#pragma once

#include "model/lessons/lesson.h"

#include <QDateTime>
#include <QLockFile>

#include <memory>

namespace coalescope {

/// What a window holds that no file does.
struct UnsavedWork {
    std::optional<Scenario> scenario;
    QString path; ///< the scenario's file, if it has one
    std::optional<Lesson> lesson; ///< from the builder, perhaps incomplete

    bool empty() const { return !scenario && !lesson; }
    bool operator==(const UnsavedWork&) const = default;
};

/// One window's copy of its unsaved work, in the user's data folder. It is locked while that window lives, so a slot
/// that can be locked was left behind.
class RecoverySlot {
public:
    /// Nothing is written until there is work to keep.
    RecoverySlot();
    /// Those that were left behind, newest first. Each stays locked while it is held.
    static std::vector<std::unique_ptr<RecoverySlot>> abandoned();

    /// Empty work removes the copy. Throws InputError, and then the last copy stays.
    void keep(const UnsavedWork& work);
    /// Throws InputError.
    UnsavedWork read() const;
    QDateTime time() const;
    /// Keeps the file under a name that is not offered again, and returns that.
    QString setAside();

private:
    explicit RecoverySlot(QString path);

    QString m_path;
    QLockFile m_lock;
};

} // namespace coalescope
