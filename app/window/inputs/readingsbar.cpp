#include "app/window/inputs/readingsbar.h"

#include "app/session/document/readings.h"
#include "app/session/document/workspace.h"
#include "views/controls/controls.h"
#include "views/scene/theme.h"

#include <QLabel>
#include <QPushButton>
#include <QSizePolicy>

#include <utility>
#include <vector>

namespace coalescope {

ReadingsBar::ReadingsBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
{
    makeColumn(this, metrics::panelPadding)->setSpacing(static_cast<int>(metrics::gap));
    hide();
    connect(&workspace.document, &Document::changed, this, &ReadingsBar::showReadings);
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, &ReadingsBar::showReadings);
}

void ReadingsBar::showReadings()
{
    const std::vector<Reading> readings = readingsOf(m_workspace);
    QStringList sentences;
    for (const Reading& reading : readings)
        sentences << reading.taken;
    if (std::exchange(m_shown, sentences) == sentences)
        return;

    clearLayout(layout());
    for (std::size_t index = 0; index < readings.size(); ++index) {
        QLabel* taken = makeParagraph("Reading", "note");
        taken->setText(readings[index].taken);
        QPushButton* change = makeButton(readings[index].change.name);
        change->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
        layout()->addWidget(taken);
        layout()->addWidget(change);
        // Another list may have been pasted since, with the same doubts.
        connect(change, &QPushButton::clicked, this, [this, index] {
            if (const std::vector<Reading> now = readingsOf(m_workspace); index < now.size())
                m_workspace.document.apply(now[index].change);
        });
    }
    setVisible(!readings.empty());
}

} // namespace coalescope
