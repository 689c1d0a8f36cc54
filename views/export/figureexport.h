#pragma once

#include "model/analysis/comparison.h"
#include "views/scene/figure.h"

#include <functional>

namespace coalescope {

struct BlockReplay;

enum class FigureFormat { Svg, Pdf, Png, Gif, Tikz };

inline constexpr std::array figureEndings{"svg", "pdf", "png", "gif", "tex"};

constexpr int largestFigureSide = 8000;

/// By the file's ending.
std::optional<FigureFormat> figureFormatOf(const QString& path);

struct FigureOptions {
    FigureParts parts;
    Theme::Kind theme = Theme::Kind::Light;
    int width = 900;
    int height = 0; ///< 0: as the content needs
    std::vector<int> steps; ///< from 0. None: the result. Several: a strip of them
    bool slides = false; ///< a PDF gets a page for each step
    bool transparent = false;
    std::optional<qreal> scale; ///< of a bitmap; by default 2 for PNG and 1 for GIF
};

/// Anything that can be exported: a diagram, a comparison, an array or cache view, a chart.
struct FigureSource {
    std::function<Scene(double time, const FigureParts& parts, const Theme& theme, const QSizeF& room)> sceneAt;
    int lastStep = 0;
    std::optional<Scenario> scenario;
    bool hasLegend = true;
};

/// The pictures of some exhibits, or of every part of a single one. Those with nothing to show are left out.
std::vector<Picture> picturesOf(const std::vector<Exhibit>& exhibits, bool allParts, bool hex);
FigureSource requestFigure(std::vector<Picture> pictures, const Scenario& scenario);
FigureSource cacheFigure(std::shared_ptr<const BlockReplay> replay, const Scenario& scenario);

struct PictureStyle {
    bool hex = false;
    bool allParts = false;
};

/// The view that the scenario asks for. Throws InputError if there is nothing to draw.
FigureSource figureOf(const Scenario& scenario, const std::vector<Exhibit>& exhibits, const Exhibit& live,
                      const PictureStyle& style);
FigureSource figureOf(const Scenario& scenario, const PictureStyle& style);

/// Reads "3", "2,4-6" or "all", which count from 1. Throws InputError for a step that does not exist.
std::vector<int> parseSteps(const QString& text, int lastStep);
/// The still picture that these options ask for.
Scene stillOf(const FigureSource& source, const FigureOptions& options);
/// Paths in the carried scenario are relative to `folder`. Throws InputError.
QByteArray exportFigure(const FigureSource& source, FigureFormat format, const FigureOptions& options,
                        const QString& folder = {});

} // namespace coalescope
