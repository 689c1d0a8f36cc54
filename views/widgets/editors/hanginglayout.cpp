#include "views/widgets/editors/hanginglayout.h"

#include <QFontMetricsF>
#include <QTextBlock>
#include <QTimer>

namespace coalescope {

/// Qt wraps a block when it is first asked for its size, and offers no hook but this one.
QRectF HangingLayout::blockBoundingRect(const QTextBlock& block) const
{
    const QRectF wrapped = QPlainTextDocumentLayout::blockBoundingRect(block);
    const QTextLayout* layout = block.isValid() ? block.layout() : nullptr;
    if (!layout || layout->lineCount() < 2 || layout->lineAt(1).x() > layout->lineAt(0).x())
        return wrapped;
    hang(block);
    return QPlainTextDocumentLayout::blockBoundingRect(block);
}

void HangingLayout::hang(QTextBlock block) const
{
    QTextLayout& layout = *block.layout();
    const QTextLine first = layout.lineAt(0);
    const QString text = block.text();
    const auto code = std::find_if(text.begin(), text.end(), [](QChar c) { return !c.isSpace(); });
    const qreal left = first.x();
    const qreal width = first.width();
    const qreal start = first.cursorToX(static_cast<int>(code - text.begin())) - left;
    const qreal indent = std::min(start + QFontMetricsF(document()->defaultFont()).horizontalAdvance("  "), width / 3);
    const qreal pitch = layout.lineAt(1).y() - first.y();
    if (indent < 1)
        return;

    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        const qreal shift = line.lineNumber() == 0 ? 0 : indent;
        line.setLeadingIncluded(true);
        line.setLineWidth(width - shift);
        line.setPosition({left + shift, pitch * line.lineNumber()});
    }
    layout.endLayout();
    if (block.lineCount() == layout.lineCount())
        return;
    block.setLineCount(layout.lineCount());
    // Later, as the scroll bar may be the one that is asking.
    QAbstractTextDocumentLayout* self = document()->documentLayout();
    QTimer::singleShot(0, self, [self] { emit self->documentSizeChanged(self->documentSize()); });
}

} // namespace coalescope
