#pragma once

// Exporting lays a figure out anew at the size that was asked for. A FigureSource gives the scene at any moment, the
// functions here add its callouts and make a still, a strip or slides of it, and a row of figureformats.h writes those
// to bytes.

#include "model/analysis/sweep.h"
#include "views/export/figuresize.h"
#include "views/figures/notes/bubbles.h"
#include "views/figures/notes/notetargets.h"
#include "views/figures/viewtypes.h"
#include "views/scene/palette.h"

#include <QString>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

struct FigureOptions {
    FigureParts parts;
    Theme::Kind theme = Theme::Kind::Light;
    bool followsScheme = false; ///< it turns dark where the reader's system does, in the formats that can
    Palette palette = {};
    FigureSize size = {};
    std::vector<int> steps; ///< from 0. None: the result. Several: a strip of them
    bool slides = false; ///< a PDF gets a page for each step
    bool transparent = false;
    std::optional<qreal> scale; ///< of a bitmap; by default 2 for PNG and 1 for GIF
    std::vector<SweepAxis> sliders = {}; ///< of a web page
    std::vector<GpuChoice> gpus = {}; ///< that a web page switches between
    Job job; ///< slow formats report to it, on the caller's thread

    Theme colours() const { return palette.appliedTo(theme); }
    /// The same in the dark theme.
    FigureOptions darkened() const;
};

/// Anything that can be exported: a diagram, a comparison, a launch or cache view, a chart.
struct FigureSource {
    Drawing::Composer sceneAt;
    int lastStep = 0;
    std::optional<Scenario> scenario;
    bool hasLegend = true;
    std::optional<int> restStep; ///< what a still shows, if not the last step

    // A chart has none of these.
    std::optional<ViewSubject> subject = {};
    std::shared_ptr<const NoteTargets> targets = {};
    std::function<QString(const Hotspot& spot)> describe = {};

    int stillStep() const { return restStep.value_or(lastStep); }
};

/// The view that the scenario asks for, with its framing. The figure carries the scenario. Throws
/// InputError if there is nothing to draw.
FigureSource figureOf(const Scenario& scenario, ViewSubject subject);
FigureSource scenarioFigure(const Scenario& scenario, const PictureStyle& style = {});

/// What of the scenario's framing the figure cannot show, each as the cause of a message.
std::vector<std::string> framingFaults(const FigureSource& source, const FigureOptions& options);

/// Reads "3", "2,4-6" or "all", which count from 1. Throws InputError for a step that does not exist.
std::vector<int> parseSteps(const QString& text, int lastStep);

/// The still picture that these options ask for.
Scene stillOf(const FigureSource& source, const FigureOptions& options);
/// One moment, with the callouts whose targets it shows.
Scene sceneOf(const FigureSource& source, double time, const FigureOptions& options);
/// A page for each step, all of one size.
std::vector<Scene> slidesOf(const FigureSource& source, const FigureOptions& options);

/// The frames of a figure. Callouts appear at the step of the still, and their room is kept free throughout.
class FigureFilm {
public:
    /// Both must outlive it.
    FigureFilm(const FigureSource& source, const FigureOptions& options);

    Scene frameAt(double time) const;

private:
    const FigureSource& m_source;
    const FigureOptions& m_options;
    std::vector<SceneGap> m_gaps;
    Scene m_still;
};

} // namespace coalescope
