#pragma once

#include "model/support/job.h"
#include "views/scene/scene.h"

#include <QByteArray>
#include <QImage>

#include <functional>
#include <optional>

namespace coalescope {

/// A scene's unit is a CSS pixel.
constexpr qreal pointsPerUnit = 0.75;

struct ExportOptions {
    bool transparent = false;
    qreal scale = 2; ///< pixels per unit, in a bitmap
    QString scenario; ///< carried inside the file, so that opening the figure restores it
    bool isPrinted = false; ///< its size is stated in points
    Theme theme = Theme::of(Theme::Kind::Light); ///< which names the colours of an SVG
    std::optional<Scene> dark = {}; ///< the same shapes, for an SVG that follows the reader's scheme
    bool isInline = false; ///< an SVG inside a web page
};

// Each throws InputError for a picture that is too large for its format.

QByteArray toSvg(const Scene& scene, const ExportOptions& options);
/// A page for each scene, cropped to it.
QByteArray toPdf(const std::vector<Scene>& pages, const ExportOptions& options);
QImage toImage(const Scene& scene, const ExportOptions& options);
QByteArray toPng(const Scene& scene, const ExportOptions& options);
QByteArray toTikz(const Scene& scene, const ExportOptions& options);
/// A looping animation of under 3 MB. `sceneAt` takes a time in steps.
QByteArray toGif(const std::function<Scene(double)>& sceneAt, int lastStep, qreal scale, const Job& job = {});

/// A number with at most two decimals and no trailing zeros, in any locale.
QString shortNumber(qreal value);

} // namespace coalescope
