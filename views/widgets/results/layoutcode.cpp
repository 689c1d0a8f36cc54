#include "views/widgets/results/layoutcode.h"

#include "model/frontends/layout/writelayout.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QSizePolicy>
#include <QStringList>
#include <QVBoxLayout>

#include <utility>

namespace coalescope {

LayoutCode::LayoutCode(QWidget* parent)
    : QWidget(parent)
    , m_notation(new Segments)
    , m_code(makeParagraph("Layout code", "code"))
    , m_refusal(makeParagraph("Layout refusal", "note"))
    , m_copy(named(makeButton("Copy"), "Copy the layout"))
{
    QStringList titles;
    for (const LayoutNotation& notation : layoutNotations())
        titles << notation.title;
    m_notation->setLabels(titles);
    m_notation->setCurrent(0);
    m_copy->setProperty("role", "tab");
    m_code->setFont(fontOf(type::address));
    m_code->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_code->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(static_cast<int>(metrics::gap));
    column->addLayout(makeRow({makeLabel("This layout as", "section"), nullptr, m_copy}));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_notation, m_code, m_refusal})
        column->addWidget(widget);
    hide();
    connect(m_notation, &Segments::picked, this, &LayoutCode::showCode);
    connect(m_copy, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(m_code->text()); });
}

void LayoutCode::setTile(std::shared_ptr<const PlacedTile> tile)
{
    setVisible(tile != nullptr);
    if (std::exchange(m_tile, std::move(tile)) != m_tile && m_tile)
        showCode();
}

void LayoutCode::showCode()
{
    const WrittenLayout written
        = layoutNotations()[static_cast<std::size_t>(m_notation->current())].write(m_tile->layout, m_tile->element);
    showText(m_code, qt(written.code));
    showText(m_refusal, qt(written.refusal));
    m_copy->setEnabled(!written.code.empty());
}

} // namespace coalescope
