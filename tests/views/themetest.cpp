#include "tests/support/suites.h"
#include "views/scene/theme.h"

#include <cmath>

namespace coalescope::test {

class ThemeTest : public QObject {
    Q_OBJECT

    using Triple = std::array<double, 3>;
    using Matrix = std::array<Triple, 3>;

    static Triple times(const Matrix& matrix, const Triple& v)
    {
        const auto row = [&](const Triple& m) { return m[0] * v[0] + m[1] * v[1] + m[2] * v[2]; };
        return {row(matrix[0]), row(matrix[1]), row(matrix[2])};
    }

    static Triple linear(const QColor& colour)
    {
        const auto channel = [](double c) { return c > 0.04045 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92; };
        return {channel(colour.redF()), channel(colour.greenF()), channel(colour.blueF())};
    }

    /// CIE XYZ, relative to white.
    static Triple xyz(const Triple& rgb)
    {
        return times({{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}}, rgb);
    }

    static Triple lab(const Triple& rgb)
    {
        const auto f = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
        const Triple c = xyz(rgb);
        return {116 * f(c[1]) - 16, 500 * (f(c[0]) - f(c[1])), 200 * (f(c[1]) - f(c[2]))};
    }

    /// As WCAG defines it.
    static double contrast(const QColor& a, const QColor& b)
    {
        const double ratio = (xyz(linear(a))[1] + 0.05) / (xyz(linear(b))[1] + 0.05);
        return std::max(ratio, 1 / ratio);
    }

private slots:
    void neighboursDifferToColourBlindEyes()
    {
        // Machado, Oliveira and Fernandes's matrices for protanopia and deuteranopia. A distance of 2.3 is just seen.
        const std::array<Matrix, 2> eyes{{{{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
                                          {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}}}};
        for (const Theme::Kind kind : {Theme::Kind::Light, Theme::Kind::Dark}) {
            const Theme& theme = Theme::of(kind);
            for (const Matrix& eye : eyes) {
                for (int i = 0; i < std::ssize(theme.seriesColours); ++i) {
                    const Triple a = lab(times(eye, linear(theme.series(i))));
                    const Triple b = lab(times(eye, linear(theme.series(i + 1))));
                    QVERIFY2(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) > 20,
                             qPrintable(theme.series(i).name()));
                }
            }
        }
    }

    void textStandsOutFromItsGround()
    {
        for (const Theme::Kind kind : {Theme::Kind::Light, Theme::Kind::Dark, Theme::Kind::Grey}) {
            const Theme& theme = Theme::of(kind);
            for (const QColor& text : {theme.ink, theme.muted, theme.accent, theme.good, theme.fair, theme.poor})
                QVERIFY2(std::min(contrast(text, theme.paper), contrast(text, theme.panel)) >= 4.5,
                         qPrintable(text.name()));
            for (const QColor& chip : theme.seriesColours)
                QVERIFY2(contrast(theme.onColour, chip) >= 3, qPrintable(chip.name()));
        }
    }
};

COALESCOPE_SUITE(ThemeTest)

} // namespace coalescope::test

#include "themetest.moc"
