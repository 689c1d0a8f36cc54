#pragma once

#include <QWidget>

class QToolButton;

namespace coalescope {

/// A heading that opens and closes the settings that a beginner does not need.
class Fold : public QWidget {
    Q_OBJECT

public:
    /// It starts closed. The heading is also the name of its button.
    Fold(const QString& heading, QWidget* content, QWidget* parent = nullptr);

    /// Keeps it open or closed from one start to the next, under this key of the settings.
    void rememberAs(const QString& key);
    /// Opens it when one of its settings comes into use. The user may still close it.
    void setInUse(bool isInUse);

private:
    QToolButton* m_heading;
    bool m_isInUse = false;
};

} // namespace coalescope
