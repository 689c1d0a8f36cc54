// Exporting lays a figure out anew at the size that was asked for. A FigureSource gives the scene at any moment, the
// functions here make a still, a strip or slides of it, and a row of figureformats.h writes those to bytes.

#pragma once

#include "model/support/job.h"
#include "views/figures/viewtypes.h"

#include <functional>

namespace coalescope {

constexpr int largestFigureSide = 8000;

struct FigureOptions {
    FigureParts parts;
    Theme::Kind theme = Theme::Kind::Light;
    int width = 900;
    int height = 0; ///< 0: as the content needs
    std::vector<int> steps; ///< from 0. None: the result. Several: a strip of them
    bool slides = false; ///< a PDF gets a page for each step
    bool transparent = false;
    std::optional<qreal> scale; ///< of a bitmap; by default 2 for PNG and 1 for GIF
    Job job; ///< an animation reports to it at each frame, on the caller's thread
};

/// Anything that can be exported: a diagram, a comparison, a launch or cache view, a chart.
struct FigureSource {
    std::function<Scene(double time, const FigureParts& parts, const Theme& theme, const QSizeF& room)> sceneAt;
    int lastStep = 0;
    std::optional<Scenario> scenario;
    bool hasLegend = true;
    std::optional<int> restStep; ///< what a still shows, if not the last step
};

/// The figure carries `scenario`.
FigureSource figureOf(const Drawing& drawing, const Scenario& scenario);
/// The view that the scenario asks for. Throws InputError if there is nothing to draw.
FigureSource figureOf(const Scenario& scenario, const ViewSubject& subject);
FigureSource scenarioFigure(const Scenario& scenario, const PictureStyle& style = {});

/// Reads "3", "2,4-6" or "all", which count from 1. Throws InputError for a step that does not exist.
std::vector<int> parseSteps(const QString& text, int lastStep);
/// The still picture that these options ask for.
Scene stillOf(const FigureSource& source, const FigureOptions& options);
/// A moment of the animation.
Scene sceneOf(const FigureSource& source, double time, const FigureOptions& options);
/// A page for each step, all of one size.
std::vector<Scene> slidesOf(const FigureSource& source, const FigureOptions& options);

} // namespace coalescope
