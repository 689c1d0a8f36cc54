#include "app/cli/commands.h"
#include "app/session/document/safefile.h"
#include "views/export/figureexport.h"
#include "views/export/figureformats.h"
#include "views/scene/qttext.h"

#include <QApplication>
#include <QFileInfo>

namespace coalescope {

void startOffscreen()
{
    static std::string name = "coalescope";
    static std::array<char*, 2> words{name.data(), nullptr};
    static int count = 1;
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    // Elsewhere there is always a desktop, and only its own platform knows its fonts.
    qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
    // A figure must not depend on the desktop's theme or scale.
    for (const char* variable :
         {"QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI", "XDG_CURRENT_DESKTOP"})
        qunsetenv(variable);
    // Qt looks for a runtime folder that drawing never uses, and says so where there is none.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        if (type != QtWarningMsg && type != QtInfoMsg)
            std::fprintf(stderr, "coalescope: %s\n", qPrintable(message));
    });
    // It lives until the process ends, like the fonts that depend on it.
    new QApplication(count, words.data());
}

QString outputPathOf(const Arguments& arguments)
{
    QString path = qt(arguments.text("output").value_or(""));
    if (path.isEmpty())
        throw UsageError("name the file to write with -o");
    const FigureFormat* format = figureFormatOf(path);
    if (!format)
        throw UsageError(QString("'%1' must end in %2").arg(path, figureEndingsText()));
    if (arguments.has("slides") && !format->hasPages)
        throw UsageError("--slides needs a .pdf file");
    if (arguments.has("worksheet") && !format->hasPages)
        throw UsageError("--worksheet needs a .pdf file");
    if (format->isAnimation && (arguments.has("step") || arguments.has("transparent")))
        throw UsageError("a GIF plays every step on an opaque background; leave out --step and --transparent");
    return path;
}

FigureOptions figureOptionsOf(const Arguments& arguments)
{
    FigureOptions options{.slides = arguments.has("slides"),
                          .transparent = arguments.has("transparent"),
                          .scale = arguments.number("scale", 0.1, 32)};
    options.parts.titleText = qt(arguments.text("title").value_or(""));
    options.theme = Theme::Kind{std::min(
        arguments.choice("theme", {"light", "dark", "grey", "gray", "greyscale", "grayscale"}).value_or(0), 2)};
    if (const auto size = arguments.text("size")) {
        const QStringList sides = qt(*size).replace(',', 'x').split('x');
        options.width = sides.front().toInt();
        options.height = sides.size() > 1 ? sides[1].toInt() : 0;
        if (sides.size() > 2 || options.width < metrics::narrowestScene
            || std::max(options.width, options.height) > largestFigureSide
            || (sides.size() > 1 && options.height < 1)) {
            throw UsageError(QString("--size takes a width from %1 to %2 and perhaps a height, such as 1280x720; use "
                                     "--scale for a smaller bitmap")
                                 .arg(metrics::narrowestScene)
                                 .arg(largestFigureSide));
        }
    }
    const std::map<QString, bool*> parts{{"title", &options.parts.title},
                                         {"numbers", &options.parts.numbers},
                                         {"legend", &options.parts.legend},
                                         {"caption", &options.parts.caption},
                                         {"maps", &options.parts.maps}};
    for (const QString& part : arguments.texts("hide").join(',').split(',', Qt::SkipEmptyParts)) {
        if (!parts.contains(part))
            throw UsageError(QString("--hide takes title, numbers, legend, caption or maps, not '%1'").arg(part));
        *parts.at(part) = false;
    }
    return options;
}

void writeFigure(const FigureSource& source, const FigureOptions& options, const QString& path)
{
    writeFileSafely(path, exportFigure(source, *figureFormatOf(path), options, QFileInfo(path).absolutePath()));
}

} // namespace coalescope
