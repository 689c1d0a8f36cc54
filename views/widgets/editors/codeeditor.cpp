#include "views/widgets/editors/codeeditor.h"

#include "model/support/diagnostic.h"
#include "views/controls/appearance.h"
#include "views/scene/sketch.h"
#include "views/widgets/editors/cudahighlighter.h"
#include "views/widgets/editors/hanginglayout.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace coalescope {
namespace {

constexpr int marginPadding = static_cast<int>(metrics::gap);

int badgeWidth(const LineBadge& badge)
{
    return static_cast<int>(textWidth(badge.text, type::chip) + metrics::panelPadding);
}

QTextDocument* giveHangingDocument(QPlainTextEdit* editor)
{
    auto* document = new QTextDocument(editor);
    document->setDocumentLayout(new HangingLayout(document));
    document->setUndoRedoEnabled(false);
    editor->setDocument(document);
    return document;
}

} // namespace

CodeEditor::CodeEditor(QWidget* parent)
    : SourceEdit("Kernel source", parent)
    , m_highlighter(new CudaHighlighter(giveHangingDocument(this), themeOf(this)))
    , m_numbers(new QWidget(this))
    , m_verdicts(new QWidget(this))
{
    setFont(fontOf(type::code.sized(type::code.size - 1)));
    setTabStopDistance(4 * textWidth(" ", type::code));
    setPlaceholderText("Paste a few lines, a kernel, or a whole .cu file.");
    setAccessibleDescription("Tab indents. F6 leaves the editor, and so does Tab after Escape.");
    m_verdicts->setObjectName("Verdicts");
    m_verdicts->setCursor(Qt::PointingHandCursor);
    for (QWidget* margin : {m_numbers, m_verdicts}) {
        margin->installEventFilter(this);
        connect(this, &QPlainTextEdit::updateRequest, margin, qOverload<>(&QWidget::update));
    }
    connect(this, &QPlainTextEdit::textChanged, this, &CodeEditor::showMarks, Qt::QueuedConnection);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::layOutMargins);
}

void CodeEditor::setPython(bool isPython)
{
    m_highlighter->setPython(isPython);
}

void CodeEditor::setBadges(std::map<int, LineBadge> badges)
{
    m_badges = std::move(badges);
    m_faded = false;
    layOutMargins();
    m_verdicts->update();
}

void CodeEditor::fadeBadges()
{
    m_faded = true;
    m_verdicts->update();
}

void CodeEditor::setPlaces(const std::optional<Place>& shown, std::vector<Diagnostic> warnings, bool reveal)
{
    m_shown = shown;
    m_warnings = std::move(warnings);
    showMarks();
    m_reveal = reveal;
    revealShown();
}

void CodeEditor::revealShown()
{
    if (!m_reveal || !m_shown)
        return;
    const QTextCursor access = cursorAt(*m_shown);
    const int visible = viewport()->height() / fontMetrics().lineSpacing();
    // Qt counts a block's lines only once it has been measured.
    QTextBlock block = access.block();
    for (int i = 0; i <= visible && block.isValid(); ++i, block = block.previous())
        blockBoundingRect(block);
    const int first = access.block().firstLineNumber();
    const int last = first + access.block().lineCount() - 1;
    if (const int top = verticalScrollBar()->value(); first < top || last >= top + visible - 1)
        verticalScrollBar()->setValue(std::min(first, (first + last - visible) / 2 + 1));
}

void CodeEditor::showMarks()
{
    const Theme& theme = themeOf(this);
    QList<QTextEdit::ExtraSelection> marks;
    if (m_shown) {
        QTextEdit::ExtraSelection line{cursorAt(*m_shown)};
        QTextEdit::ExtraSelection access = line;
        line.cursor.clearSelection();
        line.format.setProperty(QTextFormat::FullWidthSelection, true);
        line.format.setBackground(theme.tint(theme.accent, 0.07));
        access.format.setBackground(theme.tint(theme.accent, 0.22));
        marks << line << access;
    }
    for (const Diagnostic& warning : m_warnings) {
        QTextEdit::ExtraSelection mark{cursorAt(warning.place)};
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(theme.fair);
        if (warning.place.line > 0)
            marks << mark;
    }
    setMarks(marks);
}

QRect CodeEditor::badgeRect(int line) const
{
    const QRectF block = blockBoundingGeometry(document()->findBlockByNumber(line - 1)).translated(contentOffset());
    const int width = badgeWidth(m_badges.at(line));
    return {m_verdicts->geometry().right() - width - marginPadding / 2, m_verdicts->y() + qRound(block.top()), width,
            fontMetrics().height() - 1};
}

void CodeEditor::layOutMargins()
{
    const int left
        = static_cast<int>(textWidth(QString::number(std::max(blockCount(), 99)), type::address)) + 2 * marginPadding;
    int right = 0;
    for (const auto& [line, badge] : m_badges)
        right = std::max(right, badgeWidth(badge) + marginPadding);
    if (viewportMargins() != QMargins(left, 0, right, 0))
        setViewportMargins(left, 0, right, 0);
    const QRect text = viewport()->geometry();
    m_numbers->setGeometry(text.left() - left, text.top(), left, text.height());
    m_verdicts->setGeometry(text.right() + 1, text.top(), right, text.height());
}

void CodeEditor::paintMargin(QWidget* margin)
{
    const Theme& theme = themeOf(this);
    QPainter painter(margin);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(fontOf(margin == m_numbers ? type::address : type::chip));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
        const int line = block.blockNumber() + 1;
        if (top > margin->height())
            break;
        if (margin == m_numbers) {
            painter.setPen(m_shown && m_shown->line == line ? theme.accent : theme.muted);
            painter.drawText(QRectF(0, top, margin->width() - marginPadding / 2.0, fontMetrics().height()),
                             Qt::AlignRight | Qt::AlignVCenter, QString::number(line));
        } else if (m_badges.contains(line)) {
            const QRectF pill = badgeRect(line).translated(-margin->pos());
            painter.setPen(Qt::NoPen);
            painter.setBrush(m_faded ? theme.idle : theme.colourOf(m_badges.at(line).verdict));
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
            painter.setPen(theme.onColour);
            painter.drawText(pill, Qt::AlignCenter, m_badges.at(line).text);
        }
    }
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_numbers && watched != m_verdicts)
        return SourceEdit::eventFilter(watched, event);
    if (event->type() == QEvent::Paint) {
        paintMargin(static_cast<QWidget*>(watched));
    } else if (event->type() == QEvent::MouseButtonPress) {
        const int line
            = cursorForPosition({0, static_cast<QMouseEvent*>(event)->position().toPoint().y()}).blockNumber() + 1;
        if (m_badges.contains(line))
            emit badgeClicked(m_badges.at(line).access);
    } else {
        return false;
    }
    return true;
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    SourceEdit::resizeEvent(event);
    layOutMargins();
    // Another width wraps the lines anew.
    if (!hasFocus())
        QMetaObject::invokeMethod(this, &CodeEditor::revealShown, Qt::QueuedConnection);
}

void CodeEditor::changeEvent(QEvent* event)
{
    SourceEdit::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        layOutMargins();
    if (event->type() == QEvent::PaletteChange) {
        m_highlighter->setTheme(themeOf(this));
        showMarks();
    }
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    // Tab indents, so it leaves only straight after Escape.
    setTabChangesFocus(event->key() == Qt::Key_Escape);
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        SourceEdit::keyPressEvent(event);
        return;
    }
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    const auto code = std::find_if(before.begin(), before.end(), [](QChar c) { return !c.isSpace(); });
    insertPlainText('\n' + before.left(code - before.begin()) + (before.endsWith('{') ? "  " : ""));
    ensureCursorVisible();
}

bool CodeEditor::focusNextPrevChild(bool next)
{
    const bool leaves = !next || tabChangesFocus();
    setTabChangesFocus(leaves);
    const bool left = SourceEdit::focusNextPrevChild(next);
    setTabChangesFocus(false);
    return left;
}

} // namespace coalescope
