#pragma once

// A figure in a web page. The model computes every state that the controls can reach, and every step of each is drawn
// here, wide and narrow, light and dark. The page's script only puts those shapes on the screen, and knows no rule.

#include "model/lessons/lesson.h"
#include "views/export/figureexport.h"

#include <QString>

#include <vector>

namespace coalescope {

struct PlayerOptions {
    enum class Cost { Shown, HiddenAtFirst, LeftOut };

    Cost cost = Cost::Shown;
    const LessonPage* challenge = nullptr; ///< by which each state is judged
    LaneMask spotlight = 0;
};

/// A `figure` element, with its still picture, its controls and its data. Throws InputError and Cancelled.
QString playerHtml(const FigureSource& source, const FigureOptions& options, const PlayerOptions& player = {});

/// Sliders for the parameters that the scenario sets by name, as many as make a page of at most `mostFrames`.
std::vector<SweepAxis> usualSliders(const FigureSource& source, std::size_t mostFrames = 12'000);

} // namespace coalescope
