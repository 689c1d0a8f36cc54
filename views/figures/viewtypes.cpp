#include "views/figures/viewtypes.h"

#include "model/analysis/storedshape.h"
#include "model/program/ir/program.h"
#include "views/figures/banks/bankmapview.h"
#include "views/figures/caches/cacheview.h"
#include "views/figures/launch/launchview.h"
#include "views/scene/qttext.h"

#include <QSizeF>
#include <QString>
#include <QStringList>

#include <array>
#include <cassert>
#include <memory>
#include <span>
#include <vector>

namespace coalescope {

namespace {

Drawing drawRequest(const ViewSubject& subject, const Job&)
{
    const std::vector<Picture> pictures = picturesOf(subject.exhibits, subject.style);
    const auto describe = [pictures](const Hotspot& spot) {
        return describeHotspot(spot, pictures.at(static_cast<std::size_t>(spot.pane)), spot.rect.left());
    };
    return {std::bind_front(composeFigure, pictures), stepTitlesOf(pictures), {}, describe};
}

Drawing drawLaunch(const ViewSubject& subject, const Job& job)
{
    if (subject.live.shown.parts.empty())
        throw InputError("there is no request: " + subject.live.shown.absence);
    const auto panes = std::make_shared<LaunchPanes>();
    // Panes that follow different things could not be compared.
    std::optional<Follow> follow = subject.style.follow;
    for (const Exhibit& exhibit : subject.exhibits) {
        if (!follow && exhibit.workload && usualFollow(*exhibit.workload) == Follow::Block)
            follow = Follow::Block;
    }
    for (const Exhibit& exhibit : subject.exhibits) {
        if (exhibit.workload == subject.live.workload)
            panes->live = panes->replays.size();
        if (!exhibit.shown.parts.empty())
            panes->replays.push_back(replayLaunch(exhibit, follow, job));
    }

    const LaunchReplay& live = panes->replays.at(panes->live);
    Drawing::Playlist playlist{{}, live.shownStep, live.startsLate, live.endsEarly, live.follow, live.arrays};
    if (subject.live.workload->isOneAccess())
        playlist.follow.reset();
    QStringList titles;
    for (const LaunchReplay::Step& step : live.steps) {
        const auto index = static_cast<int>(titles.size());
        titles << stepTitleOf(live, index);
        if (!step.lead)
            playlist.barriers[index] = live.exhibit.workload->kernel()->program->source->place(step.barrier);
        playlist.selections.push_back(step.selection);
    }
    const auto compose = [panes](const PictureState& state, const FigureParts& parts, const Theme& theme,
                                 const QSizeF& room) { return composeLaunchView(*panes, state, parts, theme, room); };
    return {compose, titles, std::move(playlist),
            [panes](const Hotspot& spot) { return describeLaunchSpot(*panes, spot); }};
}

Drawing drawCaches(const ViewSubject& subject, const Job& job)
{
    const auto replay
        = std::make_shared<const BlockReplay>(replayBlock(*subject.live.workload, subject.live.shown, job));
    QStringList titles{"cold start"};
    for (const BlockReplay::Entry& entry : replay->entries)
        titles << QString("warp %1").arg(entry.warp);
    if (!replay->entries.empty())
        titles << "write-back";
    assert(titles.size() == lastStepOf(*replay) + 1);

    const auto compose
        = [replay](const PictureState& state, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
              return composeCacheView(*replay, state.time, parts, theme, room);
          };
    return {compose, titles};
}

Drawing drawBankMaps(const ViewSubject& subject, const Job& job)
{
    std::vector<BankMap> maps;
    for (const Exhibit& exhibit : subject.exhibits) {
        if (!exhibit.shown.parts.empty())
            maps.push_back(bankMapOf(exhibit, job));
    }
    if (maps.empty())
        throw InputError("there is no request: " + subject.live.shown.absence);
    return {std::bind_front(composeBankMaps, maps)};
}

constexpr std::array viewTypeTable{
    ViewType{.view = View::Request, .title = "Request", .draw = drawRequest, .editsLanes = true},
    ViewType{.view = View::Launch,
             .title = "Launch",
             .draw = drawLaunch,
             .refusal = "The launch cannot be drawn",
             .whileSlow = "Running the block…"},
    ViewType{.view = View::Caches,
             .title = "Caches",
             .draw = drawCaches,
             .refusal = "The block cannot be replayed",
             .givesCostAway = true,
             .whileSlow = "Replaying…"},
    ViewType{.view = View::Banks,
             .title = "Banks",
             .draw = drawBankMaps,
             .refusal = "There are no banks to draw",
             .isForBanksOnly = true,
             .givesCostAway = true},
};
static_assert(viewTypeTable.size() == viewNames.size(), "each View needs a name in scenario.h and a row here");

} // namespace

std::span<const ViewType> viewTypes()
{
    return viewTypeTable;
}

const ViewType& typeOf(View view)
{
    const ViewType& type = viewTypeTable.at(static_cast<std::size_t>(view));
    assert(type.view == view);
    return type;
}

std::vector<Picture> picturesOf(const std::vector<Exhibit>& exhibits, const PictureStyle& style)
{
    std::vector<Picture> pictures;
    for (const Exhibit& exhibit : exhibits) {
        const std::size_t parts = exhibit.shown.parts.size();
        const std::size_t before = pictures.size();
        if (style.allParts && exhibits.size() == 1 && parts > 1 && parts <= mostPanes) {
            for (Shown shown = exhibit.shown; pictures.size() < parts;) {
                shown.part = static_cast<int>(pictures.size());
                Picture& picture = pictures.emplace_back(exhibit.workload->gpu(), shown, style.hex);
                picture.role = QString("Request %1 of %2").arg(shown.part + 1).arg(parts);
            }
        } else if (parts > 0) {
            Picture& picture = pictures.emplace_back(exhibit.workload->gpu(), exhibit.shown, style.hex);
            picture.role = qt(exhibit.role);
            picture.isAfter = exhibit.isAfter;
            picture.isOtherAccess = exhibit.isOtherAccess;
            if (parts > 1 && exhibits.size() > 1)
                picture.setting += QString(" · request %1 of %2").arg(exhibit.shown.part + 1).arg(parts);
        }
        for (Picture& picture : std::span(pictures).subspan(before)) {
            if (style.framing.lanes || style.framing.addresses)
                picture.narrowTo(style.framing.lanes, style.framing.addresses);
            if (style.framing.countsElements)
                picture.axisArray = storedShapeOf(exhibit);
        }
    }
    return pictures;
}

QStringList stepTitlesOf(const std::vector<Picture>& pictures)
{
    if (pictures.empty())
        return {};
    if (pictures.size() > 1)
        return QStringList(lastStepOf(pictures) + 1, "all panes");
    QStringList titles;
    for (const AnimationStep& step : pictures.front().steps)
        titles << qt(step.title);
    return titles;
}

} // namespace coalescope
