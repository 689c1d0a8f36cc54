#pragma once

#include <QStringList>
#include <QWidget>

namespace coalescope {

struct Workspace;

/// Says how a doubtful input was read, with a button for the other reading. It is hidden while nothing is in doubt.
class ReadingsBar : public QWidget {
public:
    explicit ReadingsBar(Workspace& workspace, QWidget* parent = nullptr);

private:
    void showReadings();

    Workspace& m_workspace;
    QStringList m_shown;
};

} // namespace coalescope
