#include "views/figures/notes/bubbles.h"

#include "views/figures/notes/freespace.h"
#include "views/scene/page.h"
#include "views/scene/sketch.h"

#include <QLineF>
#include <QPointF>
#include <QSizeF>
#include <QStringList>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

constexpr qreal clearance = 3;
constexpr qreal shortestLeader = 7;
/// In pixels of a leader's length.
constexpr qreal costOfCrossing = 70;
constexpr qreal costOfGap = 45;
constexpr qreal costOfLine = 14;

struct Bubble {
    QStringList lines;
    QRectF rect;
    std::optional<qreal> seam; ///< where the picture is parted for it
    qreal cost = std::numeric_limits<qreal>::infinity();
};

QPointF nearestIn(const QRectF& rect, const QPointF& point)
{
    return {qBound(rect.left(), point.x(), rect.right()), qBound(rect.top(), point.y(), rect.bottom())};
}

/// From the bubble to the edge of the target, so that the dot hides no number.
QLineF leaderOf(const QRectF& bubble, const QRectF& target)
{
    const qreal corner = std::min(bubble.width() / 2, metrics::panelPadding * 1.0);
    const bool isBeside = target.center().y() > bubble.top() && target.center().y() < bubble.bottom();
    // The corners are round, so it starts on a straight part of the outline.
    const qreal upright = std::min(bubble.height() / 2, corner);
    const QRectF straight
        = isBeside ? bubble.adjusted(0, upright, 0, -upright) : bubble.adjusted(corner, 0, -corner, 0);
    const QPointF from = nearestIn(straight, target.center());
    const qreal inset = target.width() / 8;
    return {from, nearestIn(isBeside ? target : target.adjusted(inset, 0, -inset, 0), from)};
}

class BubblePlacer {
public:
    BubblePlacer(const Scene& scene, const QRectF& target)
        : m_scene(scene)
        , m_space(scene)
        , m_target(target)
    {
    }

    void offer(const QStringList& lines, const TextStyle& style)
    {
        qreal width = 0;
        for (const QString& line : lines)
            width = std::max(width, textWidth(line, style));
        const QSizeF size(width + 1.5 * style.size,
                          (static_cast<qreal>(lines.size()) * Sketch::lineSpacing + 0.5) * style.size);
        const qreal extra = static_cast<qreal>(lines.size() - 1) * costOfLine;
        const int columns = qFloor((m_scene.size.width() - size.width() - 2 * clearance) / metrics::gap);
        const std::vector<qreal> seams = seamsForBubbles();
        for (int column = 0; column <= std::max(columns, 0); ++column) {
            const qreal x = clearance + column * metrics::gap;
            for (int row = 0; row * clearance < m_scene.size.height(); ++row) {
                const QRectF rect({x, row * clearance}, size);
                const QLineF leader = leaderOf(rect, m_target);
                if (leader.length() >= shortestLeader && leader.length() + extra < m_best.cost
                    && m_space.isFree(rect.adjusted(-clearance, -clearance, clearance, clearance)))
                    consider({lines, rect, {}, extra}, leader);
            }
            for (const qreal seam : seams)
                consider({lines, {{x, seam}, size}, seam, extra + costOfGap},
                         leaderOf({x, seam, size.width(), 0}, m_target));
        }
    }

    const Bubble& best() const { return m_best; }

private:
    std::vector<qreal> seamsForBubbles() const
    {
        std::vector<qreal> seams = m_scene.seams();
        seams.push_back(m_scene.size.height());
        std::erase_if(seams, [&](qreal y) { return y > m_target.top() && y < m_target.bottom(); });
        return seams;
    }

    void consider(Bubble bubble, const QLineF& leader)
    {
        // A straight leader under the middle of its bubble looks tidiest.
        bubble.cost += leader.length() + std::min(std::abs(leader.dx()), std::abs(leader.dy())) / 2
            + std::abs(bubble.rect.center().x() - m_target.center().x()) / 20;
        if (bubble.cost >= m_best.cost)
            return;
        bubble.cost += m_space.labelsCrossedBy(leader) * costOfCrossing;
        if (bubble.cost < m_best.cost)
            m_best = std::move(bubble);
    }

    const Scene& m_scene;
    FreeSpace m_space;
    QRectF m_target;
    Bubble m_best;
};

void drawBubble(Scene& scene, const Bubble& bubble, const QRectF& target, const TextStyle& style, const Theme& theme)
{
    constexpr qreal dot = 2.25;
    Sketch sketch(theme);
    const QLineF leader = leaderOf(bubble.rect, target);
    sketch.line(leader.p1(), leader.p2(), theme.ink, metrics::stroke);
    sketch.add(Box{
        {leader.p2() - QPointF(dot, dot), QSizeF(2 * dot, 2 * dot)}, theme.ink, theme.paper, dot, metrics::hair / 2});
    sketch.add(Box{bubble.rect, theme.paper, theme.ink, 0.9 * style.size});
    QPointF middle(bubble.rect.center().x(), bubble.rect.top() + (0.25 + Sketch::lineSpacing / 2) * style.size);
    for (const QString& line : bubble.lines) {
        sketch.text(middle, line, style, theme.ink, Label::Align::Centre);
        middle.ry() += Sketch::lineSpacing * style.size;
    }
    scene.beginPart("note", {});
    scene.append(sketch.scene(), {});
}

} // namespace

std::optional<SceneGap> addBubble(Scene& scene, QRectF target, const QString& text, const Theme& theme)
{
    const TextStyle style
        = scene.size.width() < metrics::narrowestScene ? type::fine.sized(type::fine.size - 1) : type::note;
    const qreal widest = std::min(scene.size.width() - 3 * style.size, 2 * metrics::longestArrows);
    BubblePlacer placer(scene, target);
    placer.offer(wrapped(text, style, widest), style);
    for (const qreal share : {0.6, 0.4}) {
        // Not at the price of cutting a word short.
        if (const QStringList lines = wrapped(text, style, std::min(widest, share * textWidth(text, style)));
            lines.join(' ') == text.simplified())
            placer.offer(lines, style);
    }

    Bubble bubble = placer.best();
    std::optional<SceneGap> gap;
    if (bubble.seam) {
        gap = {*bubble.seam, bubble.rect.height() + clearance + shortestLeader};
        const bool isAbove = target.center().y() >= gap->y;
        scene.insertGap(gap->y, gap->height);
        target.translate(0, isAbove ? gap->height : 0);
        bubble.rect.translate(0, isAbove ? clearance : shortestLeader);
    }
    drawBubble(scene, bubble, target, style, theme);
    return gap;
}

} // namespace coalescope
