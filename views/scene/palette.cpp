#include "views/scene/palette.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace coalescope {

namespace {

/// As WCAG defines it.
qreal contrastBetween(const QColor& first, const QColor& second)
{
    const auto luminance = [](const QColor& colour) {
        const auto linear
            = [](qreal value) { return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4); };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF())
            + 0.05;
    };
    return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

/// These came from a search for colours that stay far apart under protanopia, deuteranopia and tritanopia.
void suitColourBlindReaders(Theme& theme)
{
    if (theme.kind == Theme::Kind::Dark)
        theme.seriesColours = {0x3E80FBU, 0xEFA520U, 0x82FFD9U, 0xEB546DU, 0xD3A6EDU, 0xD2FE99U};
    else
        theme.seriesColours = {0x053482U, 0xF45F0EU, 0x2B94BBU, 0x8A361EU, 0x9C64FCU, 0x5B394EU};
    // Good and poor must not be green and red.
    theme.good = theme.accent;
}

} // namespace

Theme Palette::appliedTo(Theme::Kind base) const
{
    Theme theme = Theme::of(base);
    if (kind == Kind::ColourBlind)
        suitColourBlindReaders(theme);
    if (kind == Kind::Grey)
        return Theme::of(Theme::Kind::Grey);
    theme.hasOwnColours = kind == Kind::Own;
    for (std::size_t index = 0; theme.hasOwnColours && index < theme.seriesColours.size(); ++index)
        theme.seriesColours.at(index) = colours.at(static_cast<qsizetype>(index) % colours.size());
    return theme;
}

Palette parsePalette(const QString& text)
{
    const QString name = text.toLower().remove('-').remove(' ').replace("colour", "color").replace("gray", "grey");
    if (name == "standard")
        return {};
    if (name == "colorblind")
        return {Palette::Kind::ColourBlind};
    if (name == "grey" || name == "greyscale")
        return {Palette::Kind::Grey};

    Palette palette{Palette::Kind::Own};
    for (const QString& word : text.split(QRegularExpression("[,; ]"), Qt::SkipEmptyParts)) {
        const QColor colour = QColor::isValidColorName(word) ? QColor(word) : QColor('#' + word);
        if (!colour.isValid() || colour.alpha() < 255)
            throw InputError(inQuotes(word.toStdString())
                             + " is no palette and no solid colour. Write standard, colourblind or grey, or colours "
                               "such as #0072b2,#d55e00");
        palette.colours << colour.toRgb();
    }
    if (palette.colours.isEmpty() || palette.colours.size() > std::ssize(Theme().seriesColours))
        throw InputError("a palette has one to six colours");
    return palette;
}

void keepLabelsLegible(Scene& scene, const Theme& theme)
{
    constexpr qreal legible = 3;
    for (auto shape = scene.shapes.begin(); theme.hasOwnColours && shape != scene.shapes.end(); ++shape) {
        auto* label = std::get_if<Label>(&*shape);
        if (!label)
            continue;
        const auto under = std::find_if(std::make_reverse_iterator(shape), scene.shapes.rend(),
                                        [centre = label->bounds().center()](const Shape& other) {
                                            const auto* box = std::get_if<Box>(&other);
                                            return box && box->fill.isValid() && box->rect.contains(centre);
                                        });
        if (under == scene.shapes.rend())
            continue;
        if (const QColor& ground = std::get<Box>(*under).fill; contrastBetween(label->colour, ground) < legible)
            label->colour
                = contrastBetween(Qt::black, ground) > contrastBetween(Qt::white, ground) ? Qt::black : Qt::white;
    }
}

} // namespace coalescope
