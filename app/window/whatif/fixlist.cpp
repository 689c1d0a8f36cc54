#include "app/window/whatif/fixlist.h"

#include "app/session/document/document.h"
#include "app/session/whatif/fixsearch.h"
#include "app/window/whatif/rewritedialog.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"

namespace coalescope {

namespace {

QString proofText(const Equivalence& proof)
{
    if (proof.same == true)
        return "Computes the same";
    return proof.agreesSoFar ? "The first blocks compute the same" : "Its result could not be checked";
}

} // namespace

FixList::FixList(FixSearch& search, const Document& document, QWidget* parent)
    : QWidget(parent)
    , m_search(search)
    , m_document(document)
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
    QLabel* lastLine = gain;
    if (fix.proof) {
        column->addWidget(gain);
        lastLine = makeParagraph("Fix proof", fix.proof->same == true ? "good" : "note");
        lastLine->setText(proofText(*fix.proof));
        lastLine->setToolTip(plainTip(qt(fix.proof->why)));
    }
    QHBoxLayout* footer = makeRow({lastLine});
    footer->setStretch(0, 1);
    column->addLayout(footer);
    if (typeOf(fix.rewrite.input).code) {
        QPushButton* diff = named(makeButton("Diff…"), "Diff of " + qt(fix.title));
        diff->setProperty("role", "tab");
        footer->addWidget(diff);
        connect(diff, &QPushButton::clicked, this,
                [this, fix] { showRewrite(fix, m_document.scenario().input, m_search, this); });
    }
    connect(button, &QPushButton::clicked, this, [this, fix] { m_search.apply(fix); });
    return card;
}

} // namespace coalescope
