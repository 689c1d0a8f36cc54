#include "views/controls/fold.h"

#include "views/controls/controls.h"

#include <QSettings>
#include <QToolButton>

#include <utility>

namespace coalescope {

Fold::Fold(const QString& heading, QWidget* content, QWidget* parent)
    : QWidget(parent)
    , m_heading(named(new QToolButton, heading))
{
    m_heading->setText(heading);
    m_heading->setProperty("role", "fold");
    m_heading->setCheckable(true);
    m_heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_heading->setArrowType(Qt::RightArrow);
    m_heading->setIconSize({10, 10});
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(m_heading, 0, Qt::AlignLeft);
    column->addWidget(content);
    content->hide();
    connect(m_heading, &QToolButton::toggled, content, [this, content](bool open) {
        m_heading->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        content->setVisible(open);
    });
}

void Fold::rememberAs(const QString& key)
{
    m_heading->setChecked(QSettings().value(key).toBool());
    connect(m_heading, &QToolButton::toggled, this, [key](bool open) { QSettings().setValue(key, open); });
}

void Fold::setInUse(bool isInUse)
{
    if (!std::exchange(m_isInUse, isInUse) && isInUse)
        m_heading->setChecked(true);
}

} // namespace coalescope
