#pragma once

#include "model/lessons/assignment.h"

#include <QObject>
#include <QString>
#include <QTimer>

namespace coalescope {

/// A student's work on one assignment. It is kept in the user's data folder, so that closing the program loses nothing.
class Homework : public QObject {
    Q_OBJECT

public:
    /// Takes up the work that was kept, if there is any.
    explicit Homework(const Lesson& assignment);
    ~Homework() override;

    const HandIn& handIn() const { return m_handIn; }
    Work workOn(int page) const;
    void setWork(int page, const Work& work);
    void setName(const QString& name);

signals:
    void couldNotKeep(const QString& why);

private:
    void keep();

    HandIn m_handIn;
    QString m_path;
    QTimer m_pause; ///< runs while there is something to keep
};

} // namespace coalescope
