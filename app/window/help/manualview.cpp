#include "app/window/help/manualview.h"

#include "app/window/help/manualpages.h"
#include "app/window/help/manualstyle.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextFrame>

#include <algorithm>

namespace coalescope {

ManualView::ManualView(QWidget* parent)
    : QTextBrowser(parent)
{
    named(this, "Page of the manual");
    setOpenLinks(false);
    setFrameShape(QFrame::NoFrame);
    // A bar that came and went would change the width of the pictures, and so their height.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualView::open);
}

void ManualView::open(const QUrl& url)
{
    if (!m_page.isEmpty() && url != m_page)
        m_trail.push_back({m_page, verticalScrollBar()->value()});
    load({url.adjusted(QUrl::RemoveFragment)});
    if (url.hasFragment())
        scrollToAnchor(url.fragment());
    emit moved();
}

void ManualView::goBack()
{
    if (!canGoBack())
        return;
    load(m_trail.back());
    m_trail.pop_back();
    emit moved();
}

bool ManualView::findInManual(const QString& words)
{
    if (find(words))
        return true;
    std::vector<ManualEntry> entries = manualContents();
    // The pages after this one come first, and its own beginning comes last.
    if (const auto here = std::ranges::find(entries, m_page, &ManualEntry::page); here != entries.end())
        std::ranges::rotate(entries, here + 1);
    for (const ManualEntry& entry : entries) {
        QTextDocument text;
        text.setMarkdown(entry.page.isEmpty() ? QString() : manualMarkdownOf(entry.page));
        if (!text.find(words).isNull()) {
            open(entry.page);
            return find(words);
        }
    }
    return false;
}

void ManualView::load(const Visit& visit)
{
    m_page = visit.page;
    typesetManualPage(*document(), m_page, themeOf(this));
    fitColumn();
    moveCursor(QTextCursor::Start);
    // A long page is laid out bit by bit. Asking for its end does it all, so that the scroll bar has its range.
    document()->documentLayout()->blockBoundingRect(document()->lastBlock());
    verticalScrollBar()->setValue(visit.scroll);
}

/// Long lines are hard to read, so a wide window gets wide margins.
void ManualView::fitColumn()
{
    constexpr qreal widestColumn = 900;
    const qreal side = std::max(metrics::margin, (viewport()->width() - widestColumn) / 2);
    QTextFrameFormat margins = document()->rootFrame()->frameFormat();
    margins.setMargin(metrics::margin);
    margins.setLeftMargin(side);
    margins.setRightMargin(side);
    document()->rootFrame()->setFrameFormat(margins);
    fitManualPictures(*document(), std::max(viewport()->width() - 2 * side - metrics::gap, metrics::narrowestFigure),
                      devicePixelRatioF());
}

void ManualView::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !m_page.isEmpty())
        load({m_page, verticalScrollBar()->value()});
}

/// A document's blocks have no padding, so the boxes behind code are painted here.
void ManualView::paintEvent(QPaintEvent* event)
{
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(-horizontalScrollBar()->value(), -verticalScrollBar()->value());
    painter.setPen(themeOf(this).rule);
    painter.setBrush(themeOf(this).panel);
    const qreal side = document()->rootFrame()->frameFormat().leftMargin();
    QRectF lines;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (!isLineOfCode(block))
            continue;
        lines |= document()->documentLayout()->blockBoundingRect(block);
        if (shareBoxOfCode(block, block.next()))
            continue;
        const QRectF box(side, lines.top(), viewport()->width() - 2 * side, lines.height());
        painter.drawRoundedRect(box.adjusted(0, -metrics::space, 0, metrics::space), metrics::radius, metrics::radius);
        lines = {};
    }
    painter.end();
    QTextBrowser::paintEvent(event);
}

void ManualView::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitColumn();
}

} // namespace coalescope
