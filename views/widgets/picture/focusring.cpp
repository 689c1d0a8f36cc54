#include "views/widgets/picture/focusring.h"

#include "views/charts/chart.h"
#include "views/widgets/picture/sceneview.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QFocusEvent>

namespace coalescope {
namespace {

bool isPassing(Qt::FocusReason reason)
{
    return reason == Qt::ActiveWindowFocusReason || reason == Qt::PopupFocusReason || reason == Qt::MenuBarFocusReason;
}

bool needsRing(QObject* object)
{
    return qobject_cast<SceneView*>(object) || qobject_cast<Chart*>(object) || qobject_cast<QAbstractItemView*>(object);
}

} // namespace

FocusRing::FocusRing(QWidget* window)
    : QObject(window)
{
    qApp->installEventFilter(this);
}

bool FocusRing::eventFilter(QObject* watched, QEvent* event)
{
    if (m_ring && watched == m_ring->parent()) {
        if (event->type() == QEvent::Resize)
            m_ring->setGeometry(m_ring->parentWidget()->rect());
        // Behind a menu or another window it keeps the focus, as far as its own window goes.
        else if (event->type() == QEvent::FocusOut && !isPassing(static_cast<QFocusEvent*>(event)->reason()))
            delete m_ring;
    }
    if (event->type() != QEvent::FocusIn || !needsRing(watched))
        return false;
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    if (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason) {
        delete m_ring;
        m_ring = new QFrame(static_cast<QWidget*>(watched));
        m_ring->setObjectName("Focus ring");
        m_ring->setProperty("role", "focus");
        m_ring->setAttribute(Qt::WA_TransparentForMouseEvents);
        m_ring->setGeometry(m_ring->parentWidget()->rect());
        m_ring->show();
    }
    return false;
}

} // namespace coalescope
