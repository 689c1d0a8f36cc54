// The table of views. A view turns the shown request into a Drawing, and the window, the command line and every export
// format work from that alone.

#pragma once

#include "model/analysis/comparison.h"
#include "model/workloads/arrayshape.h"
#include "views/figures/request/figure.h"

#include <QSizeF>
#include <QString>
#include <QStringList>

#include <functional>
#include <map>
#include <span>
#include <vector>

namespace coalescope {

struct PictureStyle {
    bool hex = false;
    bool allParts = false;
    std::optional<Follow> follow;
    Framing framing = {};
};

/// What a view draws. It holds copies, so it can go to another thread.
struct ViewSubject {
    Exhibit live; ///< may have no request
    std::vector<Exhibit> exhibits; ///< all panes of a comparison, or else just the live one
    PictureStyle style;
};

/// A picture that can be had at any moment, in any theme and at any size.
struct Drawing {
    using Composer = std::function<Scene(const PictureState& state, const FigureParts& parts, const Theme& theme,
                                         const QSizeF& room)>;

    Composer compose;
    QStringList stepTitles{QString()}; ///< one for each step of its animation; a still picture has one step

    /// For a picture that plays through many requests.
    struct Playlist {
        std::vector<std::optional<Selection>> selections; ///< by step; nothing where the selection stays
        int shownStep = 0;
        bool startsLate = false; ///< there are more requests, which another drawing would play
        bool endsEarly = false;
        std::optional<Follow> follow; ///< nothing if the input leaves no choice
        std::vector<ArrayShape> arrays;
        std::map<int, Place> barriers; ///< by step
    };

    std::optional<Playlist> playlist;
    std::function<QString(const Hotspot& spot)> describe; ///< if null, a hotspot's note is its tooltip

    /// The step that a still picture shows.
    int restStep() const { return playlist ? playlist->shownStep : lastStep(); }

    int lastStep() const { return static_cast<int>(stepTitles.size()) - 1; }
};

struct ViewType {
    View view;
    const char* title;
    /// Throws InputError for a subject that it cannot draw, and Cancelled. It may run on any thread, so it must leave
    /// the measuring of text to the composer.
    Drawing (*draw)(const ViewSubject& subject, const Job& job);
    const char* refusal = "Nothing to draw"; ///< the headline above such an error

    bool editsLanes = false; ///< the window's canvas draws it itself, so that lanes can be dragged
    bool isForBanksOnly = false;
    bool givesCostAway = false; ///< even with the numbers hidden, so a question cannot use it
    const char* whileSlow = "Drawing…"; ///< stands in while the window calls `draw` in the background
};

/// In the order of View.
std::span<const ViewType> viewTypes();
const ViewType& typeOf(View view);

/// The pictures of some exhibits, or of every part of a single one. Those with nothing to show are left out.
std::vector<Picture> picturesOf(const std::vector<Exhibit>& exhibits, const PictureStyle& style);
QStringList stepTitlesOf(const std::vector<Picture>& pictures);

} // namespace coalescope
