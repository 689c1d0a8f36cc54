#include "app/window/whatif/fixlist.h"

#include "app/session/document/document.h"
#include "app/session/whatif/fixsearch.h"
#include "model/text/wording.h"
#include "views/controls/controls.h"

namespace coalescope {

FixList::FixList(FixSearch& search, const Document& document, QWidget* parent)
    : QWidget(parent)
    , m_search(search)
    , m_status(makeParagraph("Fix status", "note"))
    , m_notes(makeParagraph("Fix notes", "warning"))
    , m_cards(makeColumn(nullptr))
{
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(makeLabel("Suggested fixes", "section"));
    column->addWidget(m_notes);
    column->addLayout(m_cards);
    column->addWidget(m_status);
    m_notes->setFont(fontOf(type::note));
    m_notes->hide();
    hide();

    connect(&document, &Document::changed, this, [this] { showText(m_notes, m_search.notes()); });
    connect(&search, &FixSearch::changed, this, &FixList::showFixes);
}

void FixList::showFixes()
{
    clearLayout(m_cards);
    for (const Fix& fix : m_search.fixes())
        m_cards->addWidget(makeCard(fix));
    showText(m_status, m_search.status());
}

QWidget* FixList::makeCard(const Fix& fix)
{
    auto* card = new QFrame;
    card->setProperty("role", "card");
    card->setToolTip(plainTip(qt(listed(fix.rewrite.notes))));
    QLabel* title = makeParagraph("Fix title");
    title->setFont(fontOf(type::section));
    title->setText(qt(fix.title));
    QLabel* gain = makeParagraph("Fix gain", "note");
    gain->setText((fix.exact ? "" : "≈ ") + qt(fix.gain));
    QPushButton* button = named(makeButton("Apply"), "Apply " + qt(fix.title));
    QVBoxLayout* column = makeColumn(card, static_cast<int>(metrics::space));
    QHBoxLayout* row = makeRow({title, button});
    row->setStretch(0, 1);
    column->setSpacing(static_cast<int>(metrics::gap) / 2);
    column->addLayout(row);
    column->addWidget(gain);
    connect(button, &QPushButton::clicked, this, [this, fix] { m_search.apply(fix); });
    return card;
}

} // namespace coalescope
