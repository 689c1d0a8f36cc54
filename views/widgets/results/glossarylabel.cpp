#include "views/widgets/results/glossarylabel.h"

#include "model/lessons/glossary.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/markup.h"

#include <QDialog>
#include <QEvent>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QToolTip>

namespace coalescope {
namespace {

/// Its first group is the term, without an ending.
const QRegularExpression& termPattern()
{
    static const QRegularExpression pattern = [] {
        QStringList terms;
        for (const GlossaryEntry& entry : glossary())
            terms << qt(entry.term);
        return QRegularExpression(R"(\b()" + terms.join('|') + R"()(?:s|d)?\b)",
                                  QRegularExpression::CaseInsensitiveOption);
    }();
    return pattern;
}

QString meaningOf(const QString& term)
{
    for (const GlossaryEntry& entry : glossary()) {
        if (qt(entry.term).compare(term, Qt::CaseInsensitive) == 0)
            return QString("<p><b>%1</b><br>%2</p>").arg(qt(entry.term), qt(entry.meaning).toHtmlEscaped());
    }
    return {};
}

} // namespace

GlossaryLabel::GlossaryLabel(const QString& name, QWidget* parent)
    : QLabel(parent)
{
    setObjectName(name);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setMinimumWidth(1);
    setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::TextSelectableByMouse);
    connect(this, &QLabel::linkHovered, this,
            [this](const QString& term) { QToolTip::showText(QCursor::pos(), meaningOf(term), this); });
}

void GlossaryLabel::setWords(const QString& words)
{
    setVisible(!words.isEmpty());
    if (std::exchange(m_words, words) != words)
        render();
}

void GlossaryLabel::render()
{
    const Theme& theme = themeOf(this);
    QStringList seen;
    setText(markupToHtml(m_words, [&](const QString& prose) {
        QString html;
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : termPattern().globalMatch(prose)) {
            // Only a term's first use is marked, but every use can be hovered.
            const QString term = match.captured(1).toLower();
            const QColor colour = seen.contains(term) ? theme.ink : mixed(theme.ink, theme.accent, 0.75);
            html += prose.mid(done, match.capturedStart() - done).toHtmlEscaped()
                + QString("<a href='%1' style='text-decoration:none;color:%2'>%3</a>")
                      .arg(term, colour.name(), match.captured());
            seen << term;
            done = match.capturedEnd();
        }
        return html + prose.mid(done).toHtmlEscaped();
    }));
}

void GlossaryLabel::changeEvent(QEvent* event)
{
    QLabel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        render();
}

QString glossaryTip(const QString& words)
{
    QString tip;
    for (const QRegularExpressionMatch& match : termPattern().globalMatch(words))
        tip += meaningOf(match.captured(1));
    return tip;
}

void showGlossary(QWidget* parent)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Glossary");
    dialog.resize(static_cast<int>(metrics::narrowestScene), static_cast<int>(metrics::usualSceneHeight));
    auto* browser = named(new QTextBrowser, "Glossary");
    QString html;
    for (const GlossaryEntry& entry : glossary())
        html += meaningOf(qt(entry.term));
    browser->setHtml(html);
    makeColumn(&dialog, metrics::panelPadding)->addWidget(browser);
    dialog.exec();
}

} // namespace coalescope
