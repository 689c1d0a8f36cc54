#include "views/web/html.h"

#include "views/export/svgelement.h"
#include "views/scene/qttext.h"

#include <QFile>
#include <QIODevice>

#include <cassert>
#include <utility>

namespace coalescope {

namespace {

constexpr const char* documentSkeleton = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="generator" content="Coalescope">
<link rel="icon" href="data:,">
<title>%1</title>
<style>
%2</style>
</head>
<body>
<main>
%3</main>
%4</body>
</html>
)";

QString webResource(const QString& name)
{
    QFile file(":/web/" + name);
    [[maybe_unused]] const bool isOpen = file.open(QIODevice::ReadOnly);
    assert(isOpen);
    return QString::fromUtf8(file.readAll());
}

QString colourProperties(const Theme& theme)
{
    QString css = QString(":root { color-scheme: %1;").arg(theme.kind == Theme::Kind::Dark ? "dark" : "light");
    for (const auto& [name, colour] : {std::pair("paper", theme.paper),
                                       {"panel", theme.panel},
                                       {"ink", theme.ink},
                                       {"muted", theme.muted},
                                       {"rule", theme.rule},
                                       {"accent", theme.accent},
                                       {"good", theme.good},
                                       {"poor", theme.poor}})
        css += QString(" --%1: %2;").arg(name, colour.name());
    return css + " }\n";
}

} // namespace

QString escaped(std::string_view text)
{
    return xmlSafe(qt(text)).toHtmlEscaped();
}

QByteArray htmlDocument(const QString& title, const QString& body, const QStringList& scripts,
                        const FigureOptions& options)
{
    QString style = colourProperties(options.colours());
    if (options.followsScheme)
        style += "@media (prefers-color-scheme: dark) {\n" + colourProperties(options.darkened().colours()) + "}\n";
    QString code;
    for (const QString& script : scripts)
        code += QString("<script>\n%1</script>\n").arg(webResource(script + ".js"));
    return QString(documentSkeleton)
        .arg(escaped(title.toStdString()), style + webResource("page.css"), body, code)
        .toUtf8();
}

} // namespace coalescope
