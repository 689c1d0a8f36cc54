#include "views/widgets/editors/sourceedit.h"

#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/controls/edit.h"

#include <QMimeData>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>

namespace coalescope {

SourceEdit::SourceEdit(const QString& name, QWidget* parent)
    : QPlainTextEdit(parent)
{
    constexpr int pauseThatEndsAGesture = 1200;
    named(this, name);
    setFont(fontOf(type::code));
    setUndoRedoEnabled(false);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (m_setting)
            return;
        std::string text = toPlainText().toStdString();
        if (text == m_source)
            return;
        if (!m_sinceEdit.isValid() || m_sinceEdit.elapsed() > pauseThatEndsAGesture)
            m_gesture = newGesture();
        m_sinceEdit.start();
        m_source = std::move(text);
        emit sourceEdited(std::string(m_source), m_gesture);
    });
}

void SourceEdit::setSource(const std::string& text)
{
    if (text == m_source)
        return;
    const QString before = toPlainText();
    const QString after = qt(text);
    const qsizetype head
        = std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin();
    const qsizetype tail
        = std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first
        - before.rbegin();

    const QScopedValueRollback setting(m_setting, true);
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(head));
    cursor.setPosition(static_cast<int>(before.size() - tail), QTextCursor::KeepAnchor);
    cursor.insertText(after.mid(head, after.size() - head - tail));
    if (!hasFocus() || before.isEmpty())
        cursor.setPosition(static_cast<int>(head));
    setTextCursor(cursor);
    m_source = toPlainText().toStdString() == text ? text : toPlainText().toStdString();
    m_sinceEdit.invalidate();
    showSelections();
}

void SourceEdit::setError(const std::optional<Place>& place)
{
    if (!place && !m_error)
        return;
    m_error = place;
    setStyleProperty(this, "invalid", place.has_value());
    showSelections();
}

void SourceEdit::setMarks(const QList<QTextEdit::ExtraSelection>& marks)
{
    m_marks = marks;
    showSelections();
}

QTextCursor SourceEdit::cursorAt(const Place& place) const
{
    const auto line = static_cast<int>(std::clamp<std::int64_t>(place.line, 1, document()->blockCount()));
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    const int end = block.length() - 1;
    // An error at the very end underlines the last character, since there is nothing after it.
    const int first = std::clamp(place.column - 1, 0, std::max(end - 1, 0));
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + first);
    cursor.setPosition(block.position() + (place.column > 0 ? std::min(end, first + std::max(place.length, 1)) : end),
                       QTextCursor::KeepAnchor);
    return cursor;
}

void SourceEdit::showSelections()
{
    QList<QTextEdit::ExtraSelection> selections = m_marks;
    if (m_error && m_error->line > 0) {
        const Theme& theme = themeOf(this);
        QTextCharFormat format;
        format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        format.setUnderlineColor(theme.poor);
        format.setBackground(theme.tint(theme.poor, 0.18));
        selections.append({cursorAt(*m_error), format});
    }
    setExtraSelections(selections);
}

void SourceEdit::keyPressEvent(QKeyEvent* event)
{
    // Without this, the selection that a keystroke replaces would be undone together with earlier typing.
    if (textCursor().hasSelection())
        m_sinceEdit.invalidate();
    QPlainTextEdit::keyPressEvent(event);
}

bool SourceEdit::canInsertFromMimeData(const QMimeData* source) const
{
    // A dropped file is for the window to open.
    return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

ExpressionEdit::ExpressionEdit(const QString& name, QWidget* parent)
    : SourceEdit(name, parent)
{
    setTabChangesFocus(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(metrics::space - metrics::hair);
    connect(this, &QPlainTextEdit::textChanged, this, &ExpressionEdit::fitLines);
    fitLines();
}

void ExpressionEdit::fitLines()
{
    constexpr int mostLines = 6;
    const auto padding = static_cast<int>(2 * metrics::space);
    const QFontMetrics text = fontMetrics();
    const int needed
        = text.boundingRect({0, 0, width() - padding, 0}, Qt::TextWordWrap, toPlainText().left(1000)).height();
    setFixedHeight(std::clamp(qRound(static_cast<double>(needed) / text.lineSpacing()), 1, mostLines)
                       * (text.lineSpacing() + 1)
                   + padding);
    // While it was narrower, it may have scrolled to its last line.
    if (needed <= mostLines * text.lineSpacing())
        verticalScrollBar()->setValue(0);
}

void ExpressionEdit::resizeEvent(QResizeEvent* event)
{
    SourceEdit::resizeEvent(event);
    // A layout ignores a change of size that is made while it is placing the widget.
    QMetaObject::invokeMethod(this, &ExpressionEdit::fitLines, Qt::QueuedConnection);
}

void ExpressionEdit::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_PageDown
        || event->key() == Qt::Key_PageUp)
        event->ignore();
    else
        SourceEdit::keyPressEvent(event);
}

void ExpressionEdit::insertFromMimeData(const QMimeData* source)
{
    insertPlainText(m_keepsLines ? source->text().trimmed() : source->text().simplified());
}

} // namespace coalescope
