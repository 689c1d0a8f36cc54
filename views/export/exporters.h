#pragma once

#include "model/support/job.h"
#include "views/scene/scene.h"

#include <QByteArray>
#include <QImage>

#include <functional>

namespace coalescope {

struct ExportOptions {
    bool transparent = false;
    qreal scale = 2; ///< pixels per unit, in a bitmap
    QString scenario; ///< carried inside the file, so that opening the figure restores it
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
