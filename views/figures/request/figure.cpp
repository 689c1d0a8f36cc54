#include "views/figures/request/figure.h"

#include "model/text/wording.h"
#include "views/figures/request/diagrams.h"
#include "views/figures/request/tilegrids.h"

namespace coalescope {
namespace {

/// A picture at a time of its own, under a line that names it.
struct FigurePane {
    const Picture* picture;
    PictureState frame;
    QString heading;
    QString detail;
    bool caption = false;
};

QString identityOf(const Picture& picture, bool withPart = true)
{
    const Shown& shown = picture.shown;
    QStringList words{qt(shown.label + (shown.condition.empty() ? "" : " if " + shown.condition)), qt(shown.where),
                      qt(shown.values), picture.narrowingText()};
    if (withPart && shown.parts.size() > 1)
        words << QString("access %1 of %2").arg(shown.part + 1).arg(shown.parts.size());
    if (shown.guessed)
        words << "some lanes are guessed";
    words.removeAll(QString());
    return words.join(" · ");
}

bool lanesShareACell(const Service& service)
{
    return service.bankRule && service.bankRule->family != BankRule::Family::Constant
        && std::any_of(service.wavefronts.begin(), service.wavefronts.end(), [](const Wavefront& wavefront) {
               return std::any_of(wavefront.visits.begin(), wavefront.visits.end(),
                                  [](const BankVisit& visit) { return laneCount(visit.lanes) > 1; });
           });
}

std::vector<LegendItem> legendOfTiles(const std::vector<FigurePane>& panes, const Theme& theme)
{
    using Swatch = LegendItem::Swatch;
    const auto hasPadding = [](const FigurePane& pane) {
        return std::ranges::any_of(pane.picture->tileGrids->memory.pieces,
                                   [](const auto& piece) { return piece && !piece->first; });
    };
    std::vector<LegendItem> items{{Swatch::Filled, theme.ramp(0), "served together"},
                                  {Swatch::Filled, theme.tint(theme.series(0), 0.25), "other lanes"}};
    if (std::ranges::any_of(panes, hasPadding))
        items.push_back({Swatch::Outlined, theme.idle, "padding"});
    return items;
}

std::vector<LegendItem> legendOf(const std::vector<FigurePane>& panes, const Theme& theme)
{
    using Swatch = LegendItem::Swatch;
    if (std::all_of(panes.begin(), panes.end(),
                    [](const FigurePane& pane) { return pane.picture->tileGrids != nullptr; }))
        return legendOfTiles(panes, theme);
    bool transfers = false;
    bool banks = false;
    bool conflicts = false;
    bool sharing = false;
    bool waiting = false;
    for (const FigurePane& pane : panes) {
        const Service& service = pane.picture->service;
        transfers = transfers || service.transferRule;
        banks = banks || service.bankRule;
        conflicts = conflicts || (service.counts.conflicts() > 0 && !pane.frame.hideCost);
        sharing = sharing || lanesShareACell(service);
        waiting = waiting || pane.frame.time < pane.picture->lastStep();
    }
    std::vector<LegendItem> items;
    if (transfers) {
        items = {{Swatch::Filled, theme.series(0), "requested"},
                 {Swatch::Hatched, {}, "moved, not used"},
                 {Swatch::Outlined, theme.idle, "not moved"}};
    }
    if (const std::optional<ArrayShape>& array = panes.front().picture->axisArray; array && transfers)
        items.push_back({Swatch::None, {}, QString("The axis counts elements of %1 B").arg(array->elementBytes)});
    if (banks) {
        items.push_back({Swatch::None, {}, "One row per wavefront"});
        if (conflicts)
            items.push_back({Swatch::None, theme.poor, "Bold row numbers are conflicts"});
        if (sharing)
            items.push_back({Swatch::None, {}, "×n: n lanes in one cell"});
        if (waiting)
            items.push_back({Swatch::Outlined, theme.series(0), "waiting"});
    }
    return items;
}

QString descriptionOf(const std::vector<Picture>& pictures)
{
    QStringList sentences;
    for (const Picture& picture : pictures) {
        sentences << QString("%1, on %2: %3. %4")
                         .arg(identityOf(picture), picture.heading(), qt(picture.diagnosis.headline),
                              qt(picture.diagnosis.why));
    }
    return sentences.join(' ');
}

class PaneStack {
public:
    PaneStack(const std::vector<FigurePane>& panes, const Theme& theme, const QSizeF& room)
        : m_panes(panes)
        , m_theme(theme)
        , m_height(room.height())
        , m_width(room.width())
    {
        std::vector<const Picture*> strips;
        for (const FigurePane& pane : m_panes) {
            if (pane.picture->service.transferRule && stripRange({pane.picture}))
                strips.push_back(pane.picture);
        }
        if (!strips.empty())
            m_commonRange = stripRange(strips);
    }

    Scene compose() const
    {
        Scene scene;
        qreal y = 0;
        for (std::size_t i = 0; i < m_panes.size(); ++i) {
            if (i > 0)
                y += m_height > 0 ? metrics::space : metrics::wideSpace;
            const qreal share = (m_height - y) / static_cast<qreal>(m_panes.size() - i);
            Sketch pane(m_theme);
            const qreal used = drawPane(pane, m_panes[i], m_height > 0 ? std::max(share, metrics::hair) : 0);
            scene.append(pane.scene(), {0, y}, static_cast<int>(i));
            y += used;
        }
        scene.size = {m_width, y};
        return scene;
    }

private:
    /// On the screen it is cut short, and in a figure it wraps. Returns its height.
    qreal drawHeading(Sketch& sketch, const FigurePane& pane) const
    {
        const bool several = m_panes.size() > 1;
        const TextStyle& usual = several ? type::paneTitle : type::section;
        const QColor& colour = several ? m_theme.ink : m_theme.muted;
        const bool isLong = textWidth(pane.heading + pane.detail, usual) + metrics::wideSpace > m_width;
        if ((isLong && m_height <= 0) || isNarrow(m_width))
            return drawWrappedHeading(sketch, pane.heading, colour, pane.detail, m_width);
        const TextStyle style = isLong ? usual.sized(usual.size - 2) : usual;
        const qreal middle = metrics::laneHeight / 2 - metrics::hair;
        const qreal taken = sketch.text({m_width, middle}, elided(pane.detail, type::note, m_width * 0.45), type::note,
                                        m_theme.muted, Label::Align::Right);
        sketch.text({0, middle}, elided(pane.heading, style, m_width - taken - metrics::wideSpace), style, colour);
        return metrics::laneHeight;
    }

    qreal drawPane(Sketch& sketch, const FigurePane& pane, qreal height) const
    {
        sketch.beginPart("heading");
        const qreal top = drawHeading(sketch, pane);
        const TextStyle& captionStyle = isNarrow(m_width) ? type::fine : type::body;
        const Picture& picture = *pane.picture;
        // Room for the longest caption, so that the diagram holds still while it plays.
        qsizetype captionLines = 0;
        for (const AnimationStep& step : picture.steps) {
            const QString caption = pane.caption ? qt(step.caption) : QString();
            if (isNarrow(m_width))
                captionLines = std::max(captionLines, wrapped(caption, captionStyle, m_width).size());
            else if (!caption.isEmpty())
                captionLines = std::max<qsizetype>(captionLines, textWidth(caption, captionStyle) <= m_width ? 1 : 2);
        }
        const qreal captionHeight = captionLines
            ? metrics::gap + static_cast<qreal>(captionLines) * std::ceil(captionStyle.size * Sketch::lineSpacing)
            : 0;
        const qreal spare = height > 0 ? std::max(height - top - captionHeight, metrics::hair) : 0;
        const QRectF room(0, top, m_width, spare);

        qreal y = room.top();
        if (picture.tileGrids)
            y += drawTile(sketch, picture, pane.frame, room);
        else if (picture.service.bankRule)
            y += drawBanks(sketch, picture, pane.frame, room);
        else if (const auto range = stripRange({&picture}))
            y += drawStrip(sketch, picture, pane.frame, room, m_commonRange.value_or(*range), m_panes.size() > 1);
        else
            y += drawLineRows(sketch, picture, pane.frame, room);
        if (pane.caption) {
            sketch.beginPart("caption");
            sketch.paragraph({0, y + metrics::gap, m_width, 0}, qt(Moment(picture, pane.frame).step().caption),
                             captionStyle, m_theme.ink);
        }
        return y + captionHeight;
    }

    const std::vector<FigurePane>& m_panes;
    const Theme& m_theme;
    qreal m_height;
    qreal m_width;
    std::optional<StripRange> m_commonRange;
};

/// The last step that shows where the lanes point and nothing of what that costs.
int stepsBeforeCost(const Picture& picture)
{
    const auto reach = std::find_if(picture.steps.begin(), picture.steps.end(),
                                    [](const AnimationStep& step) { return step.kind == AnimationStep::Kind::Reach; });
    return static_cast<int>(reach - picture.steps.begin());
}

QString comparisonHeadline(const std::vector<Picture>& pictures)
{
    const Picture& first = pictures.front();
    const QString count = std::array{"two", "three", "four"}.at(std::min<std::size_t>(pictures.size(), 4) - 2);
    const QString verb = qt(first.service.request.instruction.verb());
    if (pictures.back().isOtherAccess)
        return QString("%1 accesses, %2 requests").arg(qt(capitalized(count.toStdString())), count);
    if (first.shown.part != pictures[1].shown.part)
        return QString("One %1 in the source, %2 requests").arg(verb, count);
    if (pictures.back().isAfter)
        return "Before and after";
    return QString("One %1, %2 ways").arg(verb, count);
}

/// Returns what the panes have in common. Where their accesses differ, each heading names its own.
QString nameComparedPanes(std::vector<FigurePane>& panes)
{
    const Picture& last = *panes.back().picture;
    const auto all = [&](auto same) { return std::all_of(panes.begin(), panes.end(), same); };
    if (last.shown.part != panes.front().picture->shown.part
        || all([&](const FigurePane& pane) { return pane.picture->shown.label == last.shown.label; })) {
        const bool haveOneSetting
            = all([&](const FigurePane& pane) { return pane.picture->shown.values == last.shown.values; });
        for (FigurePane& pane : panes) {
            if (!haveOneSetting && !pane.picture->shown.values.empty())
                pane.heading += " · " + qt(pane.picture->shown.values);
        }
        return qt(last.shown.label + (haveOneSetting && !last.shown.values.empty() ? " · " + last.shown.values : ""));
    }
    const QString separator = " · ";
    const QString gpu = last.setting;
    const bool oneGpu
        = all([&](const FigurePane& pane) { return !pane.picture->role.isEmpty() && pane.picture->setting == gpu; });
    for (FigurePane& pane : panes) {
        pane.heading.chop(oneGpu ? separator.size() + gpu.size() : 0);
        pane.heading += separator + qt(pane.picture->shown.label);
        if (!pane.picture->shown.values.empty())
            pane.heading += separator + qt(pane.picture->shown.values);
    }
    return oneGpu ? gpu : QString();
}

} // namespace

Scene composeFigure(const std::vector<Picture>& pictures, const PictureState& frame, const FigureParts& parts,
                    const Theme& theme, const QSizeF& room)
{
    const Picture& first = pictures.front();
    const bool numbers = parts.numbers && !frame.hideCost && !frame.blank;
    const bool several = pictures.size() > 1;
    const bool playing = frame.time < lastStepOf(pictures);
    std::vector<FigurePane> panes;
    for (const Picture& picture : pictures) {
        // A comparison's tally is already in each pane's heading.
        QString beside = picture.heading();
        if (several)
            beside = numbers ? qt(costLine(picture.service)) : QString();
        FigurePane pane{&picture, frame,
                        several ? picture.heading() : identityOf(picture, !frame.hideCost && !frame.blank), beside,
                        parts.caption && !frame.blank && (!several || playing)};
        if (parts.stepNumber)
            pane.heading = QString("Step %1 · %2")
                               .arg(frame.time + 1)
                               .arg(several ? picture.heading() : qt(Moment(picture, frame).step().title));
        // The number of rows would give a count of wavefronts away.
        pane.frame.blank = frame.blank || (frame.hideCost && (picture.service.bankRule || picture.tileGrids));
        if (frame.hideCost)
            pane.frame.time = std::min<double>(frame.time, stepsBeforeCost(picture));
        if (frame.drag && frame.drag->pane != static_cast<int>(panes.size()))
            pane.frame.drag.reset();
        panes.push_back(std::move(pane));
    }
    const bool secret = frame.hideCost || frame.blank;
    PageText text{.legend = secret ? std::vector<LegendItem>() : legendOf(panes, theme),
                  .description = secret ? identityOf(first, false) : descriptionOf(pictures)};
    if (several) {
        text.headline = comparisonHeadline(pictures);
        const QString common = nameComparedPanes(panes);
        text.detail = parts.title ? common : qt(pictures.back().shown.values);
        if (const QString narrowing = first.narrowingText(); !narrowing.isEmpty())
            text.legend.push_back({LegendItem::Swatch::None, {}, narrowing});
    } else if (secret) {
        text.headline = "What does this access cost?";
        const Instruction& instruction = first.service.request.instruction;
        text.detail = QString("A %1 %2 of %3 B a lane")
                          .arg(qt(nameOf(instruction.space)), qt(instruction.verb()))
                          .arg(instruction.width * std::ssize(first.shown.parts));
    } else {
        text.headline = qt(first.diagnosis.headline);
        text.detail
            = (parts.titleText.isEmpty() && parts.title ? "" : text.headline + " · ") + qt(first.diagnosis.summary);
    }
    // A step's heading has taken the place of the line that names the request.
    if (parts.stepNumber && !several && !secret)
        text.legend.push_back({LegendItem::Swatch::None, {}, identityOf(first)});
    Scene scene = composePage(text, parts, theme, room,
                              [&](const QSizeF& body) { return PaneStack(panes, theme, body).compose(); });
    if (frame.drag) {
        const auto chip = std::find_if(scene.hotspots.begin(), scene.hotspots.end(), [&](const Hotspot& spot) {
            return spot.kind == Hotspot::Kind::Lane && spot.pane == frame.drag->pane && spot.index == frame.drag->lane;
        });
        Sketch hand(theme);
        hand.arrow({chip->rect.center().x(), chip->rect.bottom()}, frame.drag->at, theme.ink, metrics::boldStroke);
        scene.append(hand.scene(), {});
    }
    return scene;
}

int lastStepOf(const std::vector<Picture>& pictures)
{
    int last = 0;
    for (const Picture& picture : pictures)
        last = std::max(last, picture.lastStep());
    return last;
}

} // namespace coalescope
