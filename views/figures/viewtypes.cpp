#include "views/figures/viewtypes.h"

#include "views/figures/caches/cacheview.h"
#include "views/figures/launch/arrayview.h"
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
    return {std::bind_front(composeFigure, pictures), stepTitlesOf(pictures)};
}

Drawing drawArray(const ViewSubject& subject, const Job&)
{
    const Exhibit& live = subject.live;
    const ArrayInfo* array = drawableArray(live.workload->kernel(), live.shown);
    if (!array)
        throw InputError("the array view needs a global or shared array of a pattern or kernel");
    return {[array = *array, picture = Picture(live.workload->gpu(), live.shown, subject.style.hex)](
                const PictureState& state, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
        return composeArrayView(array, picture, state, parts, theme, room);
    }};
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

constexpr std::array viewTypeTable{
    ViewType{.view = View::Request, .title = "Request", .draw = drawRequest, .editsLanes = true},
    ViewType{.view = View::Array, .title = "Array", .draw = drawArray, .refusal = "No array to draw"},
    ViewType{.view = View::Caches,
             .title = "Caches",
             .draw = drawCaches,
             .refusal = "The block cannot be replayed",
             .givesCostAway = true,
             .whileSlow = "Replaying…"},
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
            if (parts > 1 && exhibits.size() > 1)
                picture.setting += QString(" · request %1 of %2").arg(exhibit.shown.part + 1).arg(parts);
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
