#include "views/scene/theme.h"

#include <QCoreApplication>
#include <QDir>
#include <QFontDatabase>
#include <QFontMetricsF>
#include <QHash>

#include <map>
#include <mutex>

namespace coalescope {
namespace {

/// The downloads bring their fonts: beside the program on Windows, and in the usual place of an AppDir or a bundle.
void loadFontsOfTheDownload()
{
    const QDir program(QCoreApplication::applicationDirPath());
    for (const char* folder : {"fonts", "../share/coalescope/fonts", "../Resources/fonts"}) {
        for (const QFileInfo& file :
             QDir(program.filePath(folder)).entryInfoList({"Inter-*.otf", "JetBrainsMono-*.ttf"}))
            QFontDatabase::addApplicationFont(file.absoluteFilePath());
    }
}

QString firstInstalled(std::initializer_list<const char*> families, QFontDatabase::SystemFont fallback)
{
    static std::once_flag loaded;
    std::call_once(loaded, loadFontsOfTheDownload);
    for (const char* family : families) {
        if (QFontDatabase::hasFamily(family))
            return family;
    }
    return QFontDatabase::systemFont(fallback).family();
}

/// Measuring is the dearest part of building a scene, and frames repeat the same few strings.
struct MeasuredFont {
    explicit MeasuredFont(const QFont& source)
        : font(source)
        , metrics(source)
        , capHeight(metrics.capHeight())
    {
    }

    QFont font;
    QFontMetricsF metrics;
    qreal capHeight;
    QHash<QString, qreal> widths;
};

MeasuredFont& measured(const TextStyle& style)
{
    // Never destroyed: fonts must not outlive the application object, which goes before any static does.
    static auto& fonts = *new std::map<TextStyle, MeasuredFont>;
    auto found = fonts.find(style);
    if (found == fonts.end()) {
        QFont font(fontFamily(style.mono));
        font.setPixelSize(style.size);
        font.setWeight(static_cast<QFont::Weight>(style.weight));
        // Unhinted text keeps its width at every scale and in every format.
        font.setHintingPreference(QFont::PreferNoHinting);
        // Shaping would turn the x of 0x10 into a times sign, and -> into an arrow.
        font.setStyleStrategy(static_cast<QFont::StyleStrategy>(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
        found = fonts.emplace(style, MeasuredFont(font)).first;
    }
    return found->second;
}

} // namespace

const Theme& Theme::of(Kind kind)
{
    // The series are Okabe and Ito's colours for colour-blind readers, darkened where white digits need it.
    static const std::array<Theme, 3> themes{{
        {Kind::Light,
         0xFFFFFFU,
         0xF4F6FAU,
         0x1B2133U,
         0x5F6B82U,
         0xDBE0EAU,
         0xA9B4C6U,
         0x2563EBU,
         0xFFFFFFU,
         0x047857U,
         0x96660AU,
         0xC2410CU,
         0xEC9C72U,
         {0x0072B2U, 0x00916AU, 0xAD7C08U, 0x8E5EA2U, 0xD55E00U, 0x4A6273U}},
        {Kind::Dark,
         0x14171FU,
         0x1D212CU,
         0xE8EBF2U,
         0x9BA6BCU,
         0x343B4CU,
         0x5C677EU,
         0x6EA0FFU,
         0x10131AU,
         0x4CD3A0U,
         0xE6B84CU,
         0xFF8F5EU,
         0xA8603AU,
         {0x56B4E9U, 0x3CC79CU, 0xE6B422U, 0xC59BDBU, 0xFF8A47U, 0xA9BCCBU}},
        {Kind::Grey,
         0xFFFFFFU,
         0xF3F3F3U,
         0x111111U,
         0x555555U,
         0xD4D4D4U,
         0xB0B0B0U,
         0x222222U,
         0xFFFFFFU,
         0x555555U,
         0x444444U,
         0x000000U,
         0x8C8C8CU,
         {0x222222U, 0x777777U, 0x404040U, 0x838383U, 0x303030U, 0x6A6A6AU}},
    }};
    return themes.at(static_cast<std::size_t>(kind));
}

const QColor& Theme::colourOf(Verdict verdict) const
{
    if (verdict == Verdict::Ideal)
        return good;
    return verdict == Verdict::Fair ? fair : poor;
}

QColor Theme::ramp(qreal fraction) const
{
    if (kind == Kind::Grey)
        return mixed(series(0), series(3), fraction);
    constexpr std::array stops{0, 1, 2, 4, 3};
    const qreal position = qBound(0.0, fraction, 0.999) * (stops.size() - 1);
    const auto stop = static_cast<std::size_t>(position);
    return mixed(series(stops.at(stop)), series(stops.at(stop + 1)), position - static_cast<qreal>(stop));
}

QColor Theme::tint(const QColor& colour, qreal strength) const
{
    return mixed(paper, colour, strength);
}

QColor mixed(const QColor& from, const QColor& to, qreal amount)
{
    const auto channel = [&](int a, int b) { return qRound(a + (b - a) * qBound(0.0, amount, 1.0)); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

QString fontFamily(bool mono)
{
    static const QString text = firstInstalled({"Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"},
                                               QFontDatabase::GeneralFont);
    static const QString code
        = firstInstalled({"JetBrains Mono", "Consolas", "Menlo", "DejaVu Sans Mono"}, QFontDatabase::FixedFont);
    return mono ? code : text;
}

const QFont& fontOf(const TextStyle& style)
{
    return measured(style).font;
}

qreal textWidth(const QString& text, const TextStyle& style)
{
    constexpr qsizetype mostRemembered = 4096;
    MeasuredFont& font = measured(style);
    if (const auto found = font.widths.constFind(text); found != font.widths.constEnd())
        return *found;
    if (font.widths.size() >= mostRemembered)
        font.widths.clear();
    return *font.widths.insert(text, font.metrics.horizontalAdvance(text));
}

qreal capHeight(const TextStyle& style)
{
    return measured(style).capHeight;
}

} // namespace coalescope
