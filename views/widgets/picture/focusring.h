#pragma once

#include <QFrame>
#include <QPointer>

namespace coalescope {

/// Outlines the picture, chart or table that the Tab key has reached. Other controls show the focus themselves.
class FocusRing : public QObject {
public:
    /// Serves every window, for as long as this one lives.
    explicit FocusRing(QWidget* window);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPointer<QFrame> m_ring;
};

} // namespace coalescope
