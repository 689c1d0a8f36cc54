// The table of views. A view turns the shown request into a Drawing, and the window, the command line and every export
// format work from that alone.

#pragma once

#include "model/analysis/comparison.h"
#include "views/figures/request/figure.h"

#include <QSizeF>
#include <QString>
#include <QStringList>

#include <functional>
#include <span>
#include <vector>

namespace coalescope {

struct PictureStyle {
    bool hex = false;
    bool allParts = false;
};

/// What a view draws. It holds copies, so it can go to another thread.
struct ViewSubject {
    Exhibit live; ///< may have no request, though only a view that is slow or edits lanes is then asked
    std::vector<Exhibit> exhibits; ///< all panes of a comparison, or else just the live one
    PictureStyle style;
};

/// A picture that can be had at any moment, in any theme and at any size.
struct Drawing {
    using Composer = std::function<Scene(const PictureState& state, const FigureParts& parts, const Theme& theme,
                                         const QSizeF& room)>;

    Composer compose;
    QStringList stepTitles{QString()}; ///< one for each step of its animation; a still picture has one step

    int lastStep() const { return static_cast<int>(stepTitles.size()) - 1; }
};

struct ViewType {
    View view;
    const char* title;
    /// Throws InputError for a subject that it cannot draw, and Cancelled.
    Drawing (*draw)(const ViewSubject& subject, const Job& job);
    const char* refusal = "Nothing to draw"; ///< the headline above such an error

    bool editsLanes = false; ///< the window's canvas draws it itself, so that lanes can be dragged
    bool givesCostAway = false; ///< even with the numbers hidden, so a question cannot use it
    const char* whileSlow = nullptr; ///< not null: it is drawn in the background, and this stands in meanwhile
};

/// In the order of View.
std::span<const ViewType> viewTypes();
const ViewType& typeOf(View view);

/// The pictures of some exhibits, or of every part of a single one. Those with nothing to show are left out.
std::vector<Picture> picturesOf(const std::vector<Exhibit>& exhibits, const PictureStyle& style);
QStringList stepTitlesOf(const std::vector<Picture>& pictures);

} // namespace coalescope
