#include "app/cli/commands.h"
#include "app/session/document/safefile.h"
#include "views/export/figureexport.h"
#include "views/formats/figureformats.h"
#include "views/scene/qttext.h"

#include <QApplication>
#include <QFile>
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
            printError("coalescope: " + message.toStdString() + '\n');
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
    if (format->isInteractive && (arguments.has("step") || arguments.has("transparent")))
        throw UsageError("a page plays every step on its own background; leave out --step and --transparent");
    return path;
}

FigureOptions figureOptionsOf(const Arguments& arguments)
{
    FigureOptions options{.slides = arguments.has("slides"),
                          .transparent = arguments.has("transparent"),
                          .scale = arguments.number("scale", 0.1, 32)};
    options.parts.titleText = qt(arguments.text("title").value_or(""));
    const int theme
        = arguments.choice("theme", {"auto", "light", "dark", "grey", "gray", "greyscale", "grayscale"}).value_or(-1);
    const FigureFormat* format = figureFormatOf(qt(arguments.text("output").value_or("")));
    options.theme = Theme::Kind{std::clamp(theme - 1, 0, 2)};
    options.followsScheme = theme == 0 || (theme < 0 && (!format || format->isInteractive));
    if (theme == 0 && format && !format->canFollowScheme)
        throw UsageError("--theme auto needs an .svg or .html file");
    if (const auto palette = arguments.text("palette"))
        options.palette = optionValue("palette", [&] { return parsePalette(qt(*palette)); });
    if (const auto size = arguments.text("size"))
        options.size = optionValue("size", [&] { return parseFigureSize(qt(*size)); });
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

ExitStatus deliver(const QString& path, const QByteArray& bytes, const Arguments& arguments)
{
    if (!arguments.has("check")) {
        writeFileSafely(path, bytes);
        return Done;
    }
    QFile file(path);
    if (file.open(QIODevice::ReadOnly) && file.read(bytes.size() + 1) == bytes)
        return Done;
    printError("coalescope: " + path.toStdString() + (file.exists() ? ": it is stale\n" : ": it is missing\n"));
    return CheckFailed;
}

ExitStatus writeFigure(const FigureSource& source, const FigureOptions& options, const QString& path,
                       const Arguments& arguments)
{
    return deliver(path, exportFigure(source, *figureFormatOf(path), options, QFileInfo(path).absolutePath()),
                   arguments);
}

std::vector<SweepAxis> axesOf(const Arguments& arguments)
{
    std::vector<SweepAxis> axes;
    for (const QString& text : arguments.texts("vary"))
        axes.push_back(optionValue("vary", [&] { return parseSweepAxis(text.toStdString()); }));
    if (axes.size() > 2)
        throw UsageError("give --vary NAME=FROM..TO once, or twice for two parameters");
    return axes;
}

} // namespace coalescope
