// The table of export formats. The dialog, the menu and the command line all ask a format's row what it can do.

#pragma once

#include "views/export/exporters.h"
#include "views/export/figureexport.h"

#include <QByteArray>
#include <QString>

#include <span>

namespace coalescope {

struct FigureFormat {
    const char* ending;
    const char* title; ///< with an `&` before its key in a menu
    /// Throws InputError.
    QByteArray (*write)(const FigureSource& source, const FigureOptions& options, const ExportOptions& file);

    bool isBitmap = false;
    qreal defaultScale = 2; ///< pixels per unit, in a bitmap
    bool hasPages = false;
    bool isAnimation = false; ///< it plays every step, on an opaque background
    bool isInteractive = false; ///< it takes sliders and a list of GPUs
    bool canFollowScheme = false;
    const char* remark = ""; ///< a sentence for the dialog

    QString plainTitle() const { return QString(title).remove('&'); }
};

std::span<const FigureFormat> figureFormats();
/// By the file's ending; null if no format has it.
const FigureFormat* figureFormatOf(const QString& path);
/// `ending` must be that of a format.
const FigureFormat& figureFormat(const QString& ending);
/// ".svg, .pdf or .png".
QString figureEndingsText();

/// Paths in the carried scenario are relative to `folder`. Throws InputError.
QByteArray exportFigure(const FigureSource& source, const FigureFormat& format, const FigureOptions& options,
                        const QString& folder = {});

} // namespace coalescope
