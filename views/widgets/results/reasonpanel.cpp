#include "views/widgets/results/reasonpanel.h"

#include "model/analysis/reporttext.h"
#include "model/explain/keyfigures.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/results/glossarylabel.h"

#include <QEvent>

namespace coalescope {
namespace {

constexpr int figureRows = 4;
constexpr std::size_t mostShownWarnings = 5;

} // namespace

ReasonPanel::ReasonPanel(QWidget* parent)
    : QWidget(parent)
    , m_column(makeColumn(this, metrics::panelPadding))
    , m_body(new QWidget)
    , m_parts(makeParagraph("Parts", "note"))
    , m_why(new GlossaryLabel("Why"))
    , m_badge(makeLabel({}, "measured"))
    , m_rule(new GlossaryLabel("Rule"))
    , m_source(makeParagraph("Evidence", "note"))
    , m_warnings(makeParagraph("Warnings", "warning"))
{
    auto* grid = new QGridLayout;
    grid->setColumnStretch(0, 1);
    grid->setHorizontalSpacing(metrics::panelPadding);
    grid->setVerticalSpacing(static_cast<int>(metrics::gap));
    grid->addWidget(makeLabel("This request", "section"), 0, 0);
    grid->addWidget(makeLabel("actual", "note"), 0, 1, Qt::AlignRight);
    grid->addWidget(makeLabel("ideal", "note"), 0, 2, Qt::AlignRight);
    for (int row = 1; row <= figureRows; ++row) {
        const std::array labels{makeLabel({}), makeLabel({}), makeLabel({}, "note")};
        labels[1]->setFont(fontOf(type::figure));
        labels[1]->setObjectName(QString("Figure %1").arg(row));
        for (int column = 0; column < 3; ++column)
            grid->addWidget(labels.at(static_cast<std::size_t>(column)), row, column,
                            column ? Qt::AlignRight : Qt::AlignLeft);
        m_rows.push_back(labels);
    }
    m_badge->setObjectName("Confidence");
    m_badge->setFont(fontOf(type::chip));
    m_why->installEventFilter(this);
    m_warnings->setFont(fontOf(type::note));
    m_warnings->hide();

    const auto space = static_cast<int>(metrics::gap);
    QVBoxLayout* body = makeColumn(m_body);
    body->setSpacing(space + 1);
    body->addLayout(grid);
    body->addWidget(m_parts);
    body->addSpacing(2 * space);
    body->addWidget(makeLabel("Why", "section"));
    body->addWidget(m_why);
    body->addSpacing(2 * space);
    body->addLayout(makeRow({makeLabel("Rule applied", "section"), nullptr, m_badge}));
    body->addWidget(m_rule);
    body->addWidget(m_source);
    m_column->setSpacing(metrics::panelPadding);
    m_column->addWidget(m_body);
    m_column->addWidget(m_warnings);
    m_column->addStretch();
}

void ReasonPanel::addSection(QWidget* section)
{
    m_column->insertWidget(m_column->count() - 1, section);
}

void ReasonPanel::setPicture(const Picture* picture, const Counts& allParts)
{
    m_body->setVisible(picture);
    if (!picture)
        return;
    const std::vector<KeyFigure> figures = keyFiguresOf(picture->service);
    const char* wasteRole = picture->diagnosis.verdict == Verdict::Poor ? "poor" : "fair";
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const KeyFigure figure = i < figures.size() ? figures[i] : KeyFigure();
        if (m_rows[i][0]->text() != qt(figure.name))
            m_rows[i][0]->setToolTip(glossaryTip(qt(figure.name)));
        showText(m_rows[i][0], qt(figure.name));
        showText(m_rows[i][1], qt(figure.actual));
        showText(m_rows[i][2], qt(figure.ideal));
        m_rows[i][1]->setAccessibleName(qt(figure.name + ": " + figure.actual + ", ideal " + figure.ideal));
        setStyleProperty(m_rows[i][1], "role", figure.poor ? wasteRole : "good");
    }
    const std::size_t parts = picture->shown.parts.size();
    showText(m_parts,
             parts > 1 ? QString("No one instruction moves this type, so it is %1 requests. Together: %2.")
                             .arg(parts)
                             .arg(qt(countsText(allParts, costUnit(picture->service))))
                       : QString());
    m_why->setWords(qt(picture->diagnosis.why));
    m_culprits = picture->diagnosis.culprits;
    const Evidence& evidence = picture->service.evidence();
    m_badge->setText(qt(evidence.badge()));
    setStyleProperty(m_badge, "role", qt(nameOf(evidence.confidence)));
    m_rule->setWords(qt(evidence.rule));
    showText(m_source, qt(evidence.source));
}

void ReasonPanel::setWarnings(const std::vector<Diagnostic>& warnings)
{
    QStringList lines;
    for (const Diagnostic& warning : warnings) {
        const bool inPattern = warning.place.file == indexField || warning.place.file == whenField;
        lines << (warning.place.line > 0 && !inPattern
                      ? QString("Line %1: %2.").arg(warning.place.line).arg(qt(warning.cause))
                      : qt(capitalized(warning.cause)) + '.');
    }
    m_warnings->setToolTip(warnings.size() > mostShownWarnings ? plainTip(lines.mid(0, 40).join('\n')) : QString());
    if (warnings.size() > mostShownWarnings)
        lines = lines.mid(0, mostShownWarnings) << QString("… and %1 more.").arg(warnings.size() - mostShownWarnings);
    showText(m_warnings, lines.join('\n'));
}

bool ReasonPanel::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Enter || event->type() == QEvent::Leave)
        emit hovered(event->type() == QEvent::Enter ? m_culprits : 0);
    return QWidget::eventFilter(watched, event);
}

} // namespace coalescope
