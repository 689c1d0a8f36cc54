#pragma once

#include "model/explain/diagnosis.h"

#include <QColor>
#include <QFont>
#include <QString>

#include <array>

namespace coalescope {

struct TextStyle {
    int size = 12; ///< pixels
    int weight = QFont::Normal;
    bool mono = false;

    TextStyle sized(int pixels) const { return {pixels, weight, mono}; }
    auto operator<=>(const TextStyle&) const = default;
};

/// The type scale.
namespace type {
constexpr TextStyle headline{22, QFont::Bold};
constexpr TextStyle subline{14};
constexpr TextStyle paneTitle{14, QFont::DemiBold};
constexpr TextStyle body{13};
constexpr TextStyle figure{15, QFont::Bold};
constexpr TextStyle section{12, QFont::DemiBold};
constexpr TextStyle note{12};
constexpr TextStyle chip{11, QFont::DemiBold};
constexpr TextStyle fine{11};
constexpr TextStyle address{11, QFont::Normal, true};
constexpr TextStyle code{13, QFont::Normal, true};
constexpr int smallest = 8;
constexpr int lectureSize = 20;
} // namespace type

/// Sizes in logical pixels.
namespace metrics {
constexpr qreal hair = 1;
constexpr qreal stroke = 1.25;
constexpr qreal boldStroke = 2;
constexpr qreal gap = 4;
constexpr qreal space = 8;
constexpr qreal wideSpace = 16;
constexpr qreal margin = 24;
constexpr qreal radius = 4;
constexpr qreal textLine = 18;
constexpr qreal hatchPitch = 6;
constexpr qreal arrowHead = 5;
constexpr qreal swatch = 13;
constexpr qreal laneHeight = 24;
constexpr qreal narrowestLane = 15; ///< below this the lanes are laid in two rows, like bricks
constexpr qreal shortestArrows = 34;
constexpr qreal usualArrows = 84;
constexpr qreal longestArrows = 240;
constexpr qreal stripHeight = 34;
constexpr qreal transferHeight = 40;
constexpr qreal thinTransferHeight = 22;
constexpr qreal shortestRow = 13;
constexpr qreal usualRow = 19;
constexpr qreal tallestRow = 34;
constexpr qreal narrowestScene = 560;
constexpr qreal narrowestFigure = 264; ///< 70 mm. Below `narrowestScene`, a figure is laid out for a column of print
constexpr qreal usualSceneWidth = 800;
constexpr qreal usualSceneHeight = 560;
constexpr qreal lectureSceneWidth = 720; ///< a presented picture is enlarged from this
constexpr qreal lectureSceneHeight = 350;
constexpr int smallestWindowWidth = 1024;
constexpr int smallestWindowHeight = 600;
constexpr int controlHeight = 28;
constexpr int panelPadding = 12;
constexpr int inputPanelWidth = 310;
constexpr int codePanelWidth = 430;
constexpr int reasonPanelWidth = 286;
constexpr int drawerHeight = 236;
constexpr int chartBarPitch = 19;
} // namespace metrics

/// Every colour of the pictures and the window.
struct Theme {
    enum class Kind { Light, Dark, Grey };

    Kind kind = Kind::Light;
    QColor paper;
    QColor panel;
    QColor ink;
    QColor muted;
    QColor rule; ///< borders and empty cells
    QColor idle; ///< bars and chips that are not the subject
    QColor accent;
    QColor onColour; ///< text on a series or accent colour
    QColor good;
    QColor fair;
    QColor poor;
    QColor waste; ///< hatching
    std::array<QColor, 6> seriesColours;
    bool hasOwnColours = false; ///< the user's, on which `onColour` may be hard to read

    static const Theme& of(Kind kind);

    const QColor& series(int index) const
    {
        return seriesColours[static_cast<std::size_t>(index) % seriesColours.size()];
    }
    const QColor& colourOf(Verdict verdict) const;

    /// A colour that changes smoothly as `fraction` goes from 0 to 1, for things too many to tell apart by series.
    QColor ramp(qreal fraction) const;
    /// `colour` at this strength on the paper. Pictures hold no translucent colours, so that every format agrees.
    QColor tint(const QColor& colour, qreal strength) const;
};

QColor mixed(const QColor& from, const QColor& to, qreal amount);

QString fontFamily(bool mono);
const QFont& fontOf(const TextStyle& style);
qreal textWidth(const QString& text, const TextStyle& style);
/// The height of capitals and digits.
qreal capHeight(const TextStyle& style);

} // namespace coalescope
