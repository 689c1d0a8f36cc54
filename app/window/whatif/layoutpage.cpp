#include "app/window/whatif/layoutpage.h"

#include "app/session/document/evaluator.h"
#include "app/session/whatif/layouttrial.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/figures/tile/layoutviews.h"
#include "views/widgets/picture/sceneview.h"

#include <QCheckBox>

namespace coalescope {

LayoutPage::LayoutPage(LayoutTrial& trial, const Evaluator& evaluator, QWidget* parent)
    : QWidget(parent)
    , m_trial(trial)
    , m_array(makeCombo("Layout of"))
    , m_tileControls(new QWidget)
    , m_padding(new NumberBox("Row padding"))
    , m_transposed(named(new QCheckBox("Transpose"), "Transpose"))
    , m_swizzle{new NumberBox("Swizzle B"), new NumberBox("Swizzle M"), new NumberBox("Swizzle S")}
    , m_structControls(new QWidget)
    , m_structs(makeCombo("Struct layout", {"Array of structs", "Struct of arrays", "Tiles of 32"}))
    , m_structPadding(new NumberBox("Struct padding"))
    , m_alignment(
          makeCombo("Struct alignment", {"Aligned as written", "Aligned to 8", "Aligned to 16", "Aligned to 32"}))
    , m_note(makeParagraph("Layout note", "note"))
    , m_view(new SceneView("Layout picture"))
{
    makeRow({makeLabel("Pad"), m_padding, m_transposed, makeLabel("Swizzle"), m_swizzle[0], m_swizzle[1], m_swizzle[2]},
            m_tileControls);
    makeRow({m_structs, makeLabel("Pad"), m_structPadding, m_alignment}, m_structControls);
    QVBoxLayout* column = makePageColumn(this);
    column->setSpacing(static_cast<int>(metrics::gap));
    column->addLayout(makeRow({m_array, m_tileControls, m_structControls, nullptr}));
    column->addWidget(m_note);
    column->addWidget(m_view, 1);

    for (std::size_t i = 0; i < m_swizzle.size(); ++i)
        m_swizzle.at(i)->setPrefix(QString("BMS").mid(static_cast<qsizetype>(i), 1) + ' ');
    m_padding->setToolTip("Elements added to each row");
    m_structPadding->setToolTip("Bytes added to the struct");
    m_swizzle[0]->setToolTip("B of Swizzle<B,M,S>: how many bits change");
    m_swizzle[1]->setToolTip("M of Swizzle<B,M,S>: how many of the lowest bits stay");
    m_swizzle[2]->setToolTip("S of Swizzle<B,M,S>: how far above them the bits that are XORed in lie");
    for (NumberBox* box : {m_padding, m_structPadding, m_swizzle[0], m_swizzle[1], m_swizzle[2]}) {
        box->setLimits(0, box == m_padding || box == m_structPadding ? 256 : 16);
        connect(box, &NumberBox::numberEdited, this, &LayoutPage::rewrite);
    }
    for (QComboBox* combo : {m_structs, m_alignment})
        connect(combo, &QComboBox::activated, this, &LayoutPage::rewrite);
    connect(m_transposed, &QCheckBox::clicked, this, &LayoutPage::rewrite);
    connect(m_array, &QComboBox::activated, this, [this] {
        m_trial.keep();
        follow();
    });
    connect(&evaluator, &Evaluator::backgroundStarted, this, &LayoutPage::followPicture);
    m_view->setComposer([this](const Theme& theme, const QSizeF& room) {
        if (!target())
            return Scene{room, theme.paper};
        if (target()->structs && !target()->array.fields.empty() && (!target()->tile || change().swizzle.bits == 0))
            return composeStructMemory(target()->array, change(), theme, room);
        return composeSwizzleBits(change().swizzle, target()->array.elementBytes, theme, room);
    });
}

void LayoutPage::showEvent(QShowEvent*)
{
    followPicture();
}

/// When the picture goes on to another array, so does the page.
void LayoutPage::followPicture()
{
    follow();
    const QString shown = qt(m_trial.shownArray());
    if (!isVisible() || std::exchange(m_shownArray, shown) == shown || shown == m_array->currentText()
        || m_array->findText(shown) < 0)
        return;
    m_array->setCurrentText(shown);
    m_trial.keep();
    follow();
}

const LayoutTarget* LayoutPage::target() const
{
    if (m_array->currentIndex() < 0)
        return nullptr;
    return &m_trial.targets().at(static_cast<std::size_t>(m_array->currentIndex()));
}

void LayoutPage::follow()
{
    if (!isVisible() || !m_trial.follow())
        return;
    const QString chosen = m_array->currentText();
    m_array->clear();
    for (const LayoutTarget& candidate : m_trial.targets())
        m_array->addItem(qt(candidate.array.name));
    m_array->setCurrentText(chosen);
    startOver();
}

void LayoutPage::startOver()
{
    for (NumberBox* box : {m_padding, m_structPadding, m_swizzle[0], m_swizzle[1]})
        box->setNumber(0);
    // XORing the row onto the column is where most swizzles start.
    const bool rows = target() && target()->array.extents.size() > 1;
    m_swizzle[2]->setNumber(rows ? std::countr_zero(static_cast<std::uint64_t>(target()->array.extents.back())) : 5);
    m_transposed->setChecked(false);
    m_structs->setCurrentIndex(0);
    m_alignment->setCurrentIndex(0);
    m_array->setVisible(target());
    m_tileControls->setVisible(target() && target()->tile);
    m_structControls->setVisible(target() && target()->structs);
    setStyleProperty(m_note, "role", "note");
    m_note->setText(target() ? "A change here rewrites every access of this array."
                             : "There is no shared tile or array of structs here.");
    m_view->refresh();
}

LayoutChange LayoutPage::change() const
{
    const auto value = [](const NumberBox* box) { return static_cast<int>(box->number()); };
    return {.array = target()->array.name,
            .padding = value(m_padding),
            .transposed = m_transposed->isChecked(),
            .swizzle
            = value(m_swizzle[0]) ? Swizzle{value(m_swizzle[0]), value(m_swizzle[1]), value(m_swizzle[2])} : Swizzle(),
            .structs = LayoutChange::Structs{m_structs->currentIndex()},
            .structPadding = value(m_structPadding),
            .structAlignment = m_alignment->currentIndex() ? 4 << m_alignment->currentIndex() : 0};
}

void LayoutPage::rewrite()
{
    const auto outcome = target() ? m_trial.attempt(change()) : std::nullopt;
    if (!outcome)
        return;
    m_view->refresh();
    setStyleProperty(m_note, "role", outcome->isApplied ? "note" : "poor");
    m_note->setText(outcome->note);
}

} // namespace coalescope
